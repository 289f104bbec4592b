"""The whole stack, traced in a network namespace that has only `lo`."""

import ipaddress
import re
import subprocess
import sys

from tests.skipping import skip_outside_ci

_ISOLATED = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_TRACED = ["strace", "--seccomp-bpf", "-fqq", "-e", "trace=bind,connect,sendto,sendmsg,sendmmsg", "-s", "0", "-o"]
_SCENARIO = """
import sys
from playtell_cli.stack import running
from tests.stack.traffic import batch, predict, register
from tests.stack.calls import call

with running(sys.argv[1]) as stack:
    register(stack, "quiet")
    call(stack, "Observe", **batch("quiet", ["p"] * 100))
    call(stack, "Flush", game="quiet", timeout=240)
    assert predict(stack, "quiet", "p")["observations"] == 100
"""


def addresses(trace):
    """Each call's name with the IP address that it names."""
    found = re.findall(r'^\d+ +(\w+)\(.*?(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace, re.MULTILINE)
    plain = ((call, ipaddress.ip_address(text)) for call, text in found)
    return {(call, getattr(address, "ipv4_mapped", None) or address) for call, address in plain}


def test_the_stack_listens_on_and_connects_to_loopback_only(tmp_path, request):
    trace = tmp_path / "trace"
    can_trace = subprocess.run(["env", *_ISOLATED, *_TRACED, trace, "true"], capture_output=True).returncode == 0
    if not can_trace:
        skip_outside_ci("needs strace, iproute2 and the right to make a network namespace")
    scenario = [sys.executable, "-c", _SCENARIO, tmp_path / "data"]
    subprocess.run([*_ISOLATED, *_TRACED, trace, *scenario], cwd=request.config.rootpath, check=True)

    named = addresses(trace.read_text())
    assert {"bind", "connect"} <= {call for call, _ in named}
    assert [(call, address) for call, address in named if not address.is_loopback] == []
