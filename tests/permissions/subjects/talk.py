"""Who may chat and react."""

from tests.permissions.rows import GM, MEMBERS, OWNER_AND_GM, PLAYERS, TEXT, get, post

# fmt: off
TALK_API = [
    *get("api:list_posts", MEMBERS, query={"chat": "true", "cursor": "{message}"}),
    *post("api:make_post", PLAYERS, body={"text": TEXT, "chat": True, "reply_to": "{message}"}),
    *post("api:withdraw_post", OWNER_AND_GM, "message"),
    *post("api:react", MEMBERS, "post", {"emoji": "😮", "on": True}),
    *post("api:react", OWNER_AND_GM, "whisper", {"emoji": "😮"}, unknown=True),
]
TALK = [
    *get("talk:messages", MEMBERS),
    *post("talk:send", PLAYERS, body={"text": TEXT, "reply_to": "{message}"}),
    *get("talk:change", OWNER_AND_GM, "message"),
    *post("talk:change", GM, "gms_message", {"text": TEXT, "edits": "0"}),
    *post("talk:withdraw", OWNER_AND_GM, "message"),
    *post("talk:read", MEMBERS, "message"),
    *get("talk:reactions", MEMBERS, query={"since": "2020-01-01T00:00:00Z"}),
    *post("talk:react", MEMBERS, "message", {"on": "😮"}),
    *post("talk:react", OWNER_AND_GM, "whisper", {"on": "😮"}, unknown=True),
]
# fmt: on
