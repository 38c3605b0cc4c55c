"""The OpenReward server. Worker processes import this package too, so it imports nothing."""
