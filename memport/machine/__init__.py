"""Where projects and assistants keep things on this machine."""
