"""What joins the language core to the application: Celery tasks, and the `garyeo` command."""
