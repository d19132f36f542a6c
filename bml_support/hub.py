"""Single files of a pretrained model."""

from pathlib import Path

from bml_support.errors import InputError
from bml_support.models import load_model


def model_file(job: str, filename: str) -> Path:
    """From the hub, or from a folder that the user named, which may be laid out as the hub is or flat."""

    def find(name: str, local_files_only: bool) -> Path:
        if Path(name).is_absolute() or Path(name).is_dir():
            flat = Path(name, Path(filename).name)
            path = flat if flat.exists() else Path(name, filename)
            if not path.is_file():
                raise InputError(f"this model folder has no {flat.name}", name)
            return path
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(name, filename, local_files_only=local_files_only))

    return load_model(job, find)
