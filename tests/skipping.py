"""A developer's machine may lack a tool, but CI must run every test."""

import os

import pytest


def skip_outside_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
