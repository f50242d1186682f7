"""The usual endings of pictures and of videos."""

SUFFIXES_OF = {  # by Pillow's name for the format
    "JPEG": ".jpg .jpeg .jpe .jfif .jfi .jif .pjpeg .pjp .mpo",
    "PNG": ".png .apng",
    "WEBP": ".webp",
    "AVIF": ".avif",
    "HEIF": ".heic .heif .hif",
    "BMP": ".bmp .dib",
    "GIF": ".gif",
    "TIFF": ".tif .tiff",
    "PPM": ".ppm .pgm .pbm .pnm",
}
SUFFIXES = {suffix for suffixes in SUFFIXES_OF.values() for suffix in suffixes.split()}
_VIDEOS = (
    ".mp4 .m4v .mov .qt .3gp .3g2 .mkv .webm .avi .ts .mts .m2ts .mpg .mpeg .vob .mod .mxf .gxf .dv .wtv "
    ".cine .ser .h264 .264 .h265 .265 .hevc .vvc .obu .m2v .h263 .mjpeg .mjpg .y4m .gif .apng .flv .wmv .asf "
    ".dav .ogv .rm .rmvb .nut .ivf"
)
VIDEO_SUFFIXES = set(_VIDEOS.split())
