"""Lets players answer on their own phones. Nothing here listens, or imports a server, until the host invites."""
