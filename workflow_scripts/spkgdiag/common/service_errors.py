"""A service's failures, in our own words: its messages can echo the key or a patient's text."""

import os
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

import openai

from spkgdiag.common.errors import InputError
from spkgdiag.common.service_settings import ServiceSettings

HOSTS_THAT_NEED_A_KEY = (".openai.com", ".azure.com")
OUT_OF_CREDIT = ("insufficient_quota", "billing_hard_limit_reached")
RERUN = "run again: finished work is cached."


class RejectedError(InputError):
    """The server turned down what one request held, and may take others."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


def read_key(settings: ServiceSettings, section: str) -> str:
    """The key, or an empty string where the server may do without."""
    key = os.environ.get(settings.api_key_env or "", "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{_key_source(section)} holds characters that no key has. Set it again.")
    if not key and (urlsplit(settings.base_url).hostname or "").endswith(HOSTS_THAT_NEED_A_KEY):
        raise InputError(_no_key(settings, section))
    return key


def codes(body: object, key: str) -> list[str]:
    """The identifiers in an error's body, such as `model_not_found`, without its prose."""
    fields = body if isinstance(body, Mapping) else {}
    values = [fields.get("code") or fields.get("type"), fields.get("param")]
    words = (value for value in values if re.fullmatch(r"[A-Za-z_.]{1,60}", str(value or "")))
    return [str(word) for word in words if not (key and key in str(word))]


def explain(
    error: openai.APIError, settings: ServiceSettings, section: str, key: str
) -> InputError:
    server = f"The server at {settings.base_url}"
    if isinstance(error, openai.APITimeoutError):
        return InputError(
            f"{server} did not answer in time. Check it, or raise {section}.timeout_seconds, "
            f"and {RERUN}"
        )
    if not isinstance(error, openai.APIStatusError):
        return InputError(f"{server} can't be reached. Check it and {section}.base_url; {RERUN}")
    status = error.status_code
    why = ", ".join([f"HTTP {status}", *codes(error.body, key)])
    if status == 402 or error.type in OUT_OF_CREDIT or error.code in OUT_OF_CREDIT:
        return InputError(f"{server} says the quota has run out ({why}). Add credit and {RERUN}")
    if status in (400, 413, 422):
        return RejectedError(f"{server} rejected a request ({why}). Check {section}.", why)
    if status in (401, 403) and not key:
        return InputError(_no_key(settings, section))
    fault, remedy = _fault_and_remedy(status, section)
    return InputError(f"{server} {fault} ({why}). {remedy}")


def _fault_and_remedy(status: int, section: str) -> tuple[str, str]:
    if status < 400:
        return "redirects elsewhere", f"Set {section}.base_url to the final address."
    if status in (401, 403):
        return "refused the key", f"{_key_source(section)} must hold a key for this model."
    if status == 404:
        return "has no such model or path", f"Check {section}.model and {section}.base_url."
    if status == 429:
        return "limits the rate", f"Lower {section}.requests_per_minute and {RERUN}"
    return "failed", f"Once it is well, {RERUN}"


def _no_key(settings: ServiceSettings, section: str) -> str:
    # A name that isn't in capitals may be a key, pasted into the config by mistake.
    name = settings.api_key_env or ""
    variable = name if name.isupper() else "an environment variable"
    return (
        f"The server at {settings.base_url} needs a key. Put it in {variable}, "
        f"as named by {section}.api_key_env."
    )


def _key_source(section: str) -> str:
    return f"The variable that {section}.api_key_env names"
