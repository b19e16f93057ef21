"""What a browser downloads for the widget: every file, each gzipped as the API sends it.

python -m bench.widget
"""

from api.routes.widget import FILES


def main() -> None:
    libraries = sum(len(file.gzipped) for name, file in FILES.items() if name.startswith("vendor/"))
    total = sum(len(file.gzipped) for file in FILES.values())
    print(f"Widget: {total / 1000:.1f} KB gzipped, in {len(FILES)} files")
    print(f"Of that, libraries: {libraries / 1000:.1f} KB")


if __name__ == "__main__":
    main()
