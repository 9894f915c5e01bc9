"""The installed `spkgdiag` command, run as a user would."""

import os
import subprocess
import sys
from pathlib import Path


def spkgdiag(folder, *arguments, status=0, typed="", **environment):
    command = [Path(sys.executable).with_name("spkgdiag"), *arguments]
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        input=typed,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result
