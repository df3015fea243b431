"""The Django project: settings, URLs, the embedded broker and the `humorlab` entry point."""
