"""ResNet20 v1 (He et al., 2016), ending in a 1 x 1 convolution and global average pooling so that any size fits."""

from torch import Tensor, nn
from torch.nn.functional import relu

_STAGE_CHANNELS = (16, 32, 64)
_BLOCKS_A_STAGE = 3


class ResNet20(nn.Sequential):
    """Maps normalised images to logits.

    At batch size 1, batch normalisation uses each image's own statistics, and that is what the network learns.
    `per_image_statistics` keeps it so after training too, where running averages would be a different network.
    """

    def __init__(self, class_count: int, *, per_image_statistics: bool) -> None:
        channels = _STAGE_CHANNELS[0]
        layers: list[nn.Module] = [_normalised_convolution(3, channels, 1, per_image_statistics), nn.ReLU()]
        for stage_channels in _STAGE_CHANNELS:
            for _ in range(_BLOCKS_A_STAGE):
                layers.append(_ResidualBlock(channels, stage_channels, per_image_statistics))
                channels = stage_channels
        super().__init__(*layers, nn.Conv2d(channels, class_count, 1), nn.AdaptiveAvgPool2d(1), nn.Flatten())


class _ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, per_image_statistics: bool) -> None:
        super().__init__()
        stride = 1 if inputs == outputs else 2
        self.first = _normalised_convolution(inputs, outputs, stride, per_image_statistics)
        self.second = _normalised_convolution(outputs, outputs, 1, per_image_statistics)
        self.shortcut = nn.Identity() if stride == 1 else nn.Conv2d(inputs, outputs, 1, stride)

    def forward(self, images: Tensor) -> Tensor:
        return relu(self.second(relu(self.first(images))) + self.shortcut(images))


def _normalised_convolution(inputs: int, outputs: int, stride: int, per_image_statistics: bool) -> nn.Module:
    normalise = nn.InstanceNorm2d(outputs, affine=True) if per_image_statistics else nn.BatchNorm2d(outputs)
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False), normalise)
