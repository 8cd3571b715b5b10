"""The app is a private page in the browser. Like `cli/`, it is a thin layer over `app/`."""
