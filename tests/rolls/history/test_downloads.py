from tests.cast import Api


def test_slow_downloads_cannot_take_every_thread_from_the_table(cast):
    api = Api(cast.ana)
    slow = [iter(api.get("export").streaming_content) for _ in range(2)]
    for download in slow:
        next(download)

    refused = api.get("rolls.csv")
    for download in slow:
        list(download)

    assert refused.status_code == 429
    assert "busy with other downloads" in refused.json()["errors"][0]["message"]
    assert api.get("rolls.csv").status_code == 200
