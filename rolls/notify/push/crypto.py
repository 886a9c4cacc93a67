"""All that needs pywebpush. Get it from `service.crypto()`."""

import time

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from py_vapid import Vapid
from pywebpush import WebPusher

from rolls.notify.models import PushKey, Subscription

SIGNATURE_SECONDS = 12 * 3600  # Services accept at most a day.


def new_key() -> PushKey:
    vapid = Vapid()
    vapid.generate_keys()
    private = vapid.private_key.private_numbers().private_value.to_bytes(32)
    public = vapid.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return PushKey(private=urlsafe_base64_encode(private), public=urlsafe_base64_encode(public))


def has_valid_keys(subscription: Subscription) -> bool:
    try:
        point = urlsafe_base64_decode(subscription.p256dh)
        EllipticCurvePublicKey.from_encoded_point(SECP256R1(), point)
        return len(point) == 65 and len(urlsafe_base64_decode(subscription.auth)) == 16
    except ValueError:
        return False


def encrypted(subscription: Subscription, data: bytes) -> bytes:
    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    return bytes(WebPusher({"endpoint": subscription.endpoint, "keys": keys}).encode(data)["body"])


def authorization(key: PushKey, host: str, subject: str) -> str:
    vapid = Vapid.from_raw(key.private.encode())
    claims = {"aud": f"https://{host}", "sub": subject, "exp": int(time.time()) + SIGNATURE_SECONDS}
    return str(vapid.sign(claims)["Authorization"])
