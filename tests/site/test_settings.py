import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_setting_is_documented_and_no_other():
    read = re.findall(r'env\.[a-z_]+\(\s*"(\w+)"', (ROOT / "issuecrawler/settings.py").read_text())
    documented = re.findall(
        r"^\| `ISSUECRAWLER_(\w+)`", (ROOT / "docs/settings.md").read_text(), re.M
    )

    assert sorted(documented) == sorted(read)


def test_the_migrations_match_the_models(db):
    from django.core.management import call_command

    assert call_command("makemigrations", check=True, dry_run=True) is None


def test_pages_forbid_inline_script(client, db):
    assert "default-src 'self'" in client.get("/sign-in/")["Content-Security-Policy"]
