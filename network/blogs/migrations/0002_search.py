"""The index of the words in posts.

SQLite drops the triggers whenever Django remakes the table, so a migration that alters `Post` must
make them again.
"""

from typing import Any

from django.db import migrations

_ADD = "INSERT INTO blogs_search (rowid, title, text) VALUES (new.id, new.title, new.text);"
_REMOVE = """INSERT INTO blogs_search (blogs_search, rowid, title, text)
             VALUES ('delete', old.id, old.title, old.text);"""
_WORDS = "to_tsvector('simple', translate(left({}, 200000), '<>&./_@:+~-', '           '))"
STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE blogs_search USING fts5(title, text, content=blogs_post,
           content_rowid=id, columnsize=0, tokenize='unicode61 remove_diacritics 0')""",
        # Fewer, larger merges of the index halve the cost of adding a post.
        "INSERT INTO blogs_search (blogs_search, rank) VALUES ('hashsize', 16000000)",
        "INSERT INTO blogs_search (blogs_search, rank) VALUES ('automerge', 16)",
        "INSERT INTO blogs_search (blogs_search, rank) VALUES ('crisismerge', 48)",
        f"CREATE TRIGGER post_added AFTER INSERT ON blogs_post BEGIN {_ADD} END",
        f"CREATE TRIGGER post_removed AFTER DELETE ON blogs_post BEGIN {_REMOVE} END",
        f"""CREATE TRIGGER post_edited AFTER UPDATE OF title, text ON blogs_post
            BEGIN {_REMOVE} {_ADD} END""",
    ],
    "postgresql": [
        f"""CREATE INDEX blogs_search ON blogs_post
            USING gin (({_WORDS.format("title")} || '~:1' || {_WORDS.format("text")}))""",
    ],
}


def make_index(apps: Any, editor: Any) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("blogs", "0001_initial")]
    operations = [migrations.RunPython(make_index)]
