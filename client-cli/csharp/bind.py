"""Prints Native.cs from thrustline/client.h: python3 bind.py > Native.cs"""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

HEADER = Path(__file__).resolve().parents[1] / "lib/include/thrustline/client.h"
TYPES = {"bool": "Bool", "int32_t": "int", "int64_t": "long", "uint32_t": "uint", "uint64_t": "ulong",
         "size_t": "UIntPtr", "char*": "Text", "char**": "Text*", "tl_client*": "IntPtr"}
KEYWORDS = {"event", "in", "out", "object", "params", "string"}


class Variable(NamedTuple):
    type: str  # Without const, struct or spaces.
    name: str
    length: str  # Of an array, or empty.


class Function(NamedTuple):
    result: str
    name: str
    parameters: list[Variable]


def read_variables(declaration: str) -> list[Variable]:
    """Of one declaration, such as "const char *a, *b"."""
    plain = re.sub(r"\(\*(\w+)\)\[\d+\]", r"*\1", re.sub(r"\b(const|struct)\b", "", declaration))
    base, rest = plain.split(None, 1)
    return [Variable(base + "*" * stars.count("*"), name, length)
            for stars, name, length in re.findall(r"([*\s]*)(\w+)(?:\[(\d+)\])?", rest)]


def read_header() -> str:
    return re.sub(r"/\*.*?\*/", "", HEADER.read_text(encoding="utf-8"), flags=re.S)


def read_functions(header: str) -> list[Function]:
    return [Function(read_variables(head)[0].type, read_variables(head)[0].name,
                     [read_variables(item)[0] for item in items.split(",") if item != "void"])
            for head, items in re.findall(r"^(\w[\w *]*\btl_client_\w+)\((.*?)\);", header, re.M | re.S)]


def spell(kind: str, name: str) -> str:
    return f"{TYPES.get(kind, kind).replace('uint32_t', 'uint').replace('uint64_t', 'ulong')} " \
           f"{'@' * (name in KEYWORDS)}{name}"


def spell_field(field: Variable) -> str:
    if field.length:
        return f"public fixed {spell(field.type, field.name)}[{field.length}];"
    return f"public {spell(field.type, field.name)};"


def spell_parameter(parameter: Variable) -> str:
    if parameter.type == "char*":
        return f"[MarshalAs(Utf8)] {spell('string', parameter.name)}"
    if parameter.type == "bool":
        return f"[MarshalAs(Byte)] bool {parameter.name}"
    return spell(parameter.type + "*" * bool(parameter.length), parameter.name)


def spell_function(function: Function) -> list[str]:
    is_bool = function.result == "bool"
    head = f"bool {function.name}" if is_bool else spell(function.result.replace("char*", "IntPtr"), function.name)
    text = f"public static extern {head}({', '.join(map(spell_parameter, function.parameters))});"
    return ["[DllImport(Library, CallingConvention = Cdecl)]" + " [return: MarshalAs(Byte)]" * is_bool,
            *textwrap.wrap(text, 112, subsequent_indent="    ")]


def block(title: str, lines: list[str]) -> list[str]:
    return [title, "{", *(f"    {line}".rstrip() for line in lines), "}"]


def generate() -> str:
    header = read_header()
    lines = []
    for kind, body, name in re.findall(r"typedef (enum|struct) \w+ \{(.*?)\} (\w+);", header, re.S):
        if kind == "enum":
            lines += block(f"public enum {name}", [f"{item.strip()}," for item in body.split(",") if item.strip()])
        else:
            fields = [field for item in body.split(";")[:-1] for field in read_variables(item)]
            lines += block(f"public unsafe struct {name}", [spell_field(field) for field in fields])
        lines.append("")
    lines += block("public static unsafe class Native", [
        'const string Library = "thrustline";',
        "const CallingConvention Cdecl = CallingConvention.Cdecl;",
        "const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str, Byte = UnmanagedType.U1;",
        "",
        *(line for function in read_functions(header) for line in spell_function(function))])
    return "\n".join(["// Written by bind.py from thrustline/client.h, which documents all of it. Do not edit.",
                      "using System;", "using System.Runtime.InteropServices;",
                      "using tl_client_input = System.UInt64;", "", *block("namespace Thrustline", lines), ""])


if __name__ == "__main__":
    print(generate(), end="")
