"""The encoder that the settings ask for."""

from spkgdiag.common.device import Device
from spkgdiag.embedding.local import LocalEncoder
from spkgdiag.embedding.phrases import Encoder
from spkgdiag.embedding.remote import OpenAIEncoder
from spkgdiag.embedding.settings import EmbeddingSettings


def make_encoder(settings: EmbeddingSettings, device: Device) -> Encoder:
    if settings.provider == "openai":
        return OpenAIEncoder(settings)
    return LocalEncoder(settings.model, device)
