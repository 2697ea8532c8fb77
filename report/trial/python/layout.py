"""Prints the folders of the Python that runs it, as JSON."""

import json
import site
import sys
import sysconfig

paths = sysconfig.get_paths()
layout = {
    "executable": sys.executable,
    "prefix": sys.prefix,
    "library": paths["stdlib"],
    "scripts": paths["scripts"],
    "sites": [paths["purelib"], paths["platlib"], *site.getsitepackages()],
    "user_base": site.getuserbase() if site.ENABLE_USER_SITE else None,
    "user_site": site.getusersitepackages() if site.ENABLE_USER_SITE else None,
}
json.dump(layout, sys.stdout)
