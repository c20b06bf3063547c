"""What a release offers outside Python: commands, flags, configuration keys, routes and tags.

A listing has one fact a line. A later release may add lines, except those that start with
``required``: an old command line or configuration would not give what they ask for.
"""

import re

import click

from forumbridge.admin import create_app
from forumbridge.cli import main
from forumbridge.config import KEYS, REQUIRED_KEYS
from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.tags.lexicon import key_in_lexicon
from forumbridge.home import Home
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from forumbridge.worker.poller import Poller
from forumbridge.worker.schedule import Schedule

CATALOGUE = catalogue_of(DEFAULT_RULEBOOK)
DEFINITIONS = CATALOGUE.definitions


def listing(empty_folder):
    lines = [*command_lines(main), *_key_lines(), *_route_lines(empty_folder), *_tag_lines()]
    return "\n".join(lines) + "\n"


def breaks(listed, today):
    old, new = listed.splitlines(), today.splitlines()
    lost = [line for line in old if line not in new and not line.startswith("required ")]
    demands = [line for line in new if line.startswith("required ") and line not in old]
    return [f"gone: {line}" for line in lost] + [
        f"newly {line}" for line in demands if _binds_old_users(line, old)
    ]


def _binds_old_users(demand, old):
    """A new command may ask for what it likes."""
    subject = demand.removeprefix("required ").partition(":")[0]
    return not subject.startswith("command ") or subject in old


def command_lines(command, path="forumbridge"):
    yield f"command {path}"
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for parameter in command.params:
        if parameter in arguments:
            forms = [f"argument {arguments.index(parameter) + 1}"]
        else:
            value = "" if parameter.is_flag else " VALUE"
            forms = [flag + value for flag in (*parameter.opts, *parameter.secondary_opts)]
        choices = getattr(parameter.type, "choices", ())
        facts = [*forms, *(f"{forms[0]} may be {choice}" for choice in choices)]
        facts += [f"{forms[0]} from ${parameter.envvar}"] if parameter.envvar else []
        yield from (f"command {path}: {fact}" for fact in facts)
        if parameter.required:
            yield f"required command {path}: {forms[0]}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_lines(command.get_command(context, name), f"{path} {name}")


def _key_lines():
    yield from (f"key {key}" for key in KEYS)
    yield from (f"required key {key}" for key in REQUIRED_KEYS)


def _route_lines(empty_folder):
    home = Home(empty_folder)
    home.create()
    poller = Poller(home)
    try:
        rules = list(create_app(home, Schedule(poller)).url_map.iter_rules())
    finally:
        poller.close()
    paths = [(path, rule.methods) for rule in rules for path in _paths(rule.rule)]
    routes = {(path, method) for path, methods in paths for method in methods - {"HEAD", "OPTIONS"}}
    yield from (f"route {method} {path}" for path, method in sorted(routes))


def _paths(pattern):
    """Each choice of an ``any`` is a path. What a view calls its variables is no part of one."""
    if choice := re.search(r"<any\((.*?)\):\w+>", pattern):
        for word in re.findall(r"[\w-]+", choice[1]):
            yield from _paths(pattern.replace(choice[0], word))
    else:
        yield re.sub(r"<[^>]+>", "*", pattern)


def _tag_lines():
    words = [word for each in DEFINITIONS for word in each.keywords]
    for keyword in dict.fromkeys([*words, *(f"{word}s" for word in words)]):
        for definition in CATALOGUE.with_keyword(key_in_lexicon(keyword)):
            yield f"tag {keyword} means {definition.keyword.en}"
