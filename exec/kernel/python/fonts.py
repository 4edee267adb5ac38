# Chinese, Japanese and Korean labels fall back on an installed font, whatever style is set.
def _use_cjk_font() -> None:
    from matplotlib import font_manager, rcParams

    installed = {font.name for font in font_manager.fontManager.ttflist}
    known = ["Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC", "Source Han Sans CN",
             "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei",
             "SimHei", "Arial Unicode MS", "Noto Serif CJK JP", "Droid Sans Fallback"]
    fallback = [name for name in known if name in installed][:1]
    validate = rcParams.validate["font.family"]
    rcParams.validate["font.family"] = lambda names: list(dict.fromkeys(validate(names) + fallback))
    rcParams["font.family"] = rcParams["font.family"]


_use_cjk_font()
