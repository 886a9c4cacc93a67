"""The migrations of `config` as a later release might have them: today's, and then these."""

from config import migrations

__path__.extend(migrations.__path__)
