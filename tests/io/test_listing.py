import os

import pytest

from lvqscope.core.errors import InputError
from lvqscope.io.listing import list_images

PNG = b"\x89PNG\r\n\x1a\n"


def create(folder, *names, content=b""):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_images_are_listed_in_order_at_any_depth(tmp_path):
    names = ["a [1]/b/deep.ome.tiff", "a [1]/x y.JPG", "top.png", "花粉/пыльца.Bmp"]
    create(tmp_path, *reversed(names))
    assert list_images(tmp_path) == names


def test_clutter_is_passed_over(tmp_path):
    create(tmp_path, "a.png", "._a.png", ".thumbnails/a.png", "__MACOSX/a.png", "a.png.bak", content=PNG)
    create(tmp_path, "Thumbs.db", "notes.txt", "README", "protocol.docx", content=b"BMI of the donors")
    assert list_images(tmp_path) == ["a.png"]


def test_an_image_counts_even_without_an_image_suffix(tmp_path):
    create(tmp_path, "frame", "frame.001", content=PNG)
    assert list_images(tmp_path) == ["frame", "frame.001"]


def test_links_are_followed_but_not_in_circles(tmp_path):
    create(tmp_path, "frames/a/1.png", "elsewhere/2.png")
    for link, target in {"b": "../elsewhere", "a/back": "..", "up": "..", "self": "self"}.items():
        (tmp_path / "frames" / link).symlink_to(target)
    assert list_images(tmp_path / "frames") == ["a/1.png", "b/2.png"]


def test_a_broken_link_stays_in_the_list_so_that_reading_it_fails(tmp_path):
    (tmp_path / "a.png").symlink_to("unmounted.png")
    assert list_images(tmp_path) == ["a.png"]


@pytest.mark.parametrize(
    ("name", "advice"), [("a.ZVI", "Fiji"), ("a.heic", "PNG or TIFF"), ("a.mpg", "ffmpeg")]
)
def test_a_picture_that_cannot_be_read_gets_export_advice(tmp_path, name, advice):
    create(tmp_path, name, "b.png")
    with pytest.raises(InputError, match=f"{name}.*{advice}"):
        list_images(tmp_path)


def test_an_original_beside_its_export_is_passed_over(tmp_path):
    create(tmp_path, "a.czi", "a.TIF", "b.nd2", "b.nd2.png", "c.lif", "c.ome.tif")
    assert list_images(tmp_path) == ["a.TIF", "b.nd2.png", "c.ome.tif"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        list_images(tmp_path / "nowhere")


def test_a_name_that_is_not_utf8_is_refused(tmp_path):
    try:
        create(tmp_path, os.fsdecode(b"gr\xe4ser.png"))
    except OSError:
        pytest.skip("this file system allows no such names")
    with pytest.raises(InputError, match="Rename"):
        list_images(tmp_path)
