from lvqscope.core.reading import AS_THE_FILE_SAYS
from lvqscope.io.images import FrameReader


def read_frames(folder, image, reading=AS_THE_FILE_SAYS):
    """Each frame of a file with its pixels, one at a time."""
    with FrameReader(folder, reading) as reader:
        for ref in reader.refs(image):
            yield ref, reader.read(ref)
