from django.dispatch import Signal

# Sent with `post`, under the campaign's lock, just before every version of its text is deleted.
post_withdrawing = Signal()
