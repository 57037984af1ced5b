"""The corrected data as one file."""

from labelsieve.io.images.image_set import ImageSet
from labelsieve.review.corrected_images import corrected_annotations, corrected_folder, corrected_list, zipped
from labelsieve.review.corrected_table import corrected_table
from labelsieve.review.opening import Review


def download_of(review: Review, *, values_alone: bool) -> tuple[str, bytes]:
    """Also the file's ending, which is "" where it is the input's own."""
    table, images = review.items.source.table, review.items.source.images
    if table:
        values_alone = values_alone or table.file.whole.rewrite is None
        ending = images.other_inputs[0].suffix if images and images.other_inputs else ""
        return ".csv" if values_alone else ending, corrected_table(review, values_alone=values_alone)
    assert isinstance(images, ImageSet)
    if not images.boxes:
        return (".csv", corrected_list(review, None)) if images.paths else (".zip", zipped(corrected_folder(review)))
    files = corrected_annotations(review)
    is_one_file = [path.suffix for path in files] == [".json"]
    return (".json", b"".join(files.values())) if is_one_file else (".zip", zipped(files))
