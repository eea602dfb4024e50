package dev.spar.adapters.excel;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The cell styles of a new {@code .xlsx} file, numbered as they are first used. */
final class XlsxStyles {
  /** The numbers below this one stand for built-in formats. */
  private static final int FIRST_OWN_FORMAT = 164;

  /**
   * @param title whether it is bold and ruled
   * @param horizontal an alignment as the file spells it
   */
  record CellLook(String format, boolean title, String horizontal, boolean indented) {
    static final CellLook PLAIN = showing(NumberStyle.PLAIN.format());
    static final CellLook INDENTED = new CellLook(PLAIN.format, false, "left", true);

    static CellLook showing(String format) {
      return new CellLook(format, false, "general", false);
    }
  }

  private final Map<CellLook, Integer> numbers = new LinkedHashMap<>(Map.of(CellLook.PLAIN, 0));

  int numberOf(CellLook look) {
    return numbers.computeIfAbsent(look, added -> numbers.size());
  }

  /** What the styles part holds. Excel requires the first two fills. */
  String xml() {
    List<String> formats = numbers.keySet().stream().map(CellLook::format).distinct().toList();
    StringBuilder codes = new StringBuilder();
    for (int i = 1; i < formats.size(); i++) {
      codes.append("<numFmt numFmtId=\"" + (FIRST_OWN_FORMAT + i) + "\" formatCode=\"");
      codes.append(XlsxEscapes.xml(formats.get(i))).append("\"/>");
    }
    StringBuilder looks = new StringBuilder();
    for (CellLook look : numbers.keySet()) {
      int format = formats.indexOf(look.format);
      int title = look.title ? 1 : 0;
      looks.append(
          """
          <xf numFmtId="%s" fontId="%s" fillId="0" borderId="%s" xfId="0" applyNumberFormat="1" \
          applyFont="1" applyBorder="1" applyAlignment="1"><alignment horizontal="%s" indent="%s"/></xf>"""
              .formatted(
                  format == 0 ? 0 : FIRST_OWN_FORMAT + format,
                  title,
                  title,
                  look.horizontal,
                  look.indented ? 1 : 0));
    }
    return (codes.isEmpty()
            ? ""
            : "<numFmts count=\"" + (formats.size() - 1) + "\">" + codes + "</numFmts>")
        + """
        <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>\
        <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>\
        <fills count="2"><fill><patternFill patternType="none"/></fill>\
        <fill><patternFill patternType="gray125"/></fill></fills>\
        <borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>\
        <border><left/><right/><top/><bottom style="thin"/><diagonal/></border></borders>\
        <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>\
        <cellXfs count="%s">%s</cellXfs>\
        <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"""
            .formatted(numbers.size(), looks);
  }
}
