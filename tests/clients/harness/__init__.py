"""Runs a real client against a mock model, to see what the model would be sent.

The client runs one prompt with a cleared environment, a scratch home and a dummy key, in a new
network namespace that has only loopback. If the namespace cannot be made, the client is not run.
This needs Linux, `unshare` and `ip`.

The file system is not isolated. The client writes in its home, reads the instruction files in
and above its folder, and runs any hooks that are configured there.

To add a client, describe it in `clients.py`. If it speaks a new API, add a module to `apis`.
"""
