"""Runs a command, and meanwhile runs Linux's git for host_git.py.

Wine can start a Linux program, but slowly, and can neither wait for it nor give it pipes.
Only the tests can reach this server, since tests/wine/python gives them a network of their own.
"""

import marshal
import os
import socketserver
import subprocess
import sys
import threading

from host_git import PORT


class Git(socketserver.StreamRequestHandler):
    def handle(self):
        arguments, folder, settings, given = marshal.load(self.rfile)
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            env=os.environ | settings,
            input=given,
            capture_output=True,
        )
        self.wfile.write(marshal.dumps((done.returncode, done.stdout, done.stderr)))


server = socketserver.ThreadingTCPServer(("127.0.0.1", PORT), Git)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call(sys.argv[1:]))
