"""Rewrites the Godot 4 project for Godot 3.2, the only Godot that Debian 12 or conda-forge has.

Each rule changes a spelling and no logic. What the rules replace is the code that has not been run.
"""

import re

from tests.engines.builds import DRIVERS, SDK

SCRIPT_RULES = {
    r"^class_name .*\n": "",
    r"^extends (\w+)\n": r'extends \1\nconst Four = preload("res://godot4_calls.gd")\n',
    r"@export ": "",
    r"@onready": "onready",
    r"^(signal \w+)\(.*\)": lambda match: re.sub(r": \w+", "", match[0]),
    r": (Variant|Playtell)\b| -> Variant": "",
    r"\bPlaytell\.": "playtell.",
    r"\bRefCounted\b": "Reference",
    r"\bPacked(\w+)Array\b": r"Pool\1Array",
    r"(\w+)\.emit\(\)": r'emit_signal("\1")',
    r"(\w+)\.emit\(": r'emit_signal("\1", ',
    r"\.(\w+)\.connect\((\w+)\.bind\((\w+)\)\)": r'.connect("\1", self, "\2", [\3])',
    r"\.(\w+)\.connect\((\w+)\)": r'.connect("\1", self, "\2")',
    r"process_mode = PROCESS_MODE_ALWAYS": "pause_mode = PAUSE_MODE_PROCESS",
    r"Time\.get_ticks_usec": "OS.get_ticks_usec",
    r"Time\.get_unix_time_from_system\(\)": "OS.get_system_time_msecs() / 1000.0",
    r'","\.join\((\w+\(\w+\))\)': r'\1.join(",")',
    r"\.to_utf8_buffer\(": ".to_utf8(",
    r"\.path_join\(": ".plus_file(",
    r"JSON\.stringify": "JSON.print",
    r": JSON = JSON\.new": " = Four.Json.new",
    r": FileAccess = FileAccess\.open": " = Four.open",
    r"FileAccess\.WRITE": "File.WRITE",
    r"(File|Dir)Access\.": "Four.",
}
SCENE_RULES = {
    r"format=3": "format=2",
    r'id="(\d)"': r"id=\1",
    r'ExtResource\("(\d)"\)': r"ExtResource( \1 )",
}


def translate(folder):
    source = SDK / "godot"
    for suffix, rules in (("gd", SCRIPT_RULES), ("tscn", SCENE_RULES)):
        for path in source.rglob(f"*.{suffix}"):
            text = path.read_text()
            for pattern, replacement in rules.items():
                text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
            target = folder / path.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text)
    for path in DRIVERS.glob("*.gd"):
        (folder / path.name).write_text(path.read_text())
    (folder / "project.godot").write_text('config_version=4\n[network]\nssl/certificates="res://authority.crt"\n')
    return folder
