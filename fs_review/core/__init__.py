"""What every environment uses: specs, tasks, tools, episodes and grades."""
