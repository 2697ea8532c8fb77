"""Twenty broken environments, each of which was written down before `fix` was tried on it."""

from harness.breakages import OLD

# The words after `uv pip install`, step by step, and the job.
UNSEEN = {
    "flask": (["flask==2.0.3"], "import flask"),
    "jinja2": (["jinja2==2.11.3"], "import jinja2"),
    "tensorboardx": (["tensorboardX==2.2"], "from tensorboardX import SummaryWriter"),
    "pandas": (["pandas==1.5.3"], "import pandas"),
    "gensim": (["gensim==4.3.2"], "import gensim"),
    "openai": (["openai==1.40.0"], "import openai\nopenai.OpenAI(api_key='none')"),
    "typer": (
        ["typer==0.12.3"],
        "import typer\napp = typer.Typer()\n\n@app.command()\ndef main(name: str): pass\n\n"
        "app(['--help'])",
    ),
    "wandb": (["wandb==0.16.0"], "import wandb"),
    "statsmodels": (["statsmodels==0.14.1"], "import statsmodels.api"),
    "matplotlib": (["matplotlib==3.7.0"], "import matplotlib.pyplot"),
    "imgaug": (["imgaug==0.4.0"], "import imgaug"),
    "haiku": (["jax==0.10.2 dm-haiku==0.0.10"], "import haiku"),
    "torchmetrics": ([f"{OLD} torchmetrics==0.7.3"], "import torchmetrics"),
    "torchvision": ([OLD, "--no-deps torchvision==0.17.2 pillow"], "import torchvision"),
    "fsspec": (
        ["datasets==2.14.0 pyarrow==14.0.2 numpy<2"],
        "import datasets, tempfile\nfolder = tempfile.mkdtemp()\n"
        "open(folder + '/a.csv', 'w').write('x\\n1\\n')\n"
        "datasets.load_dataset('csv', data_files=folder + '/a.csv', cache_dir=folder)",
    ),
    "tokenizers": (["transformers==4.44.2", "tokenizers==0.15.2"], "import transformers"),
    "moviepy": (["moviepy"], "from moviepy.editor import VideoFileClip"),
    "starlette": (
        ["fastapi==0.100.0 httpx"],
        "import fastapi\nfrom fastapi.testclient import TestClient\nTestClient(fastapi.FastAPI())",
    ),
    "zarr": (["zarr==2.17.0"], "import zarr"),
    "onnx": (["onnx==1.19.0", "ml-dtypes==0.3.2"], "import onnx"),
}
