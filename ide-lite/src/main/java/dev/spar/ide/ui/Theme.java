package dev.spar.ide.ui;

import com.formdev.flatlaf.FlatDarkLaf;
import com.formdev.flatlaf.FlatLaf;
import com.formdev.flatlaf.FlatLightLaf;
import dev.spar.ide.edit.Highlights;
import java.awt.Color;
import java.awt.Font;
import java.util.List;
import java.util.Locale;
import javax.swing.InputMap;
import javax.swing.KeyStroke;
import javax.swing.UIManager;

/** The look, light or dark. Colours are looked up when they are painted, so a change is instant. */
enum Theme {
  PAPER(0xFFFFFF, 0x1E1F22),
  OUTSIDE(0xF7F8FA, 0x232428),
  LINE(0xE6E8EC, 0x34363B),
  INK(0x1F2328, 0xD4D6DB),
  FAINT(0x6E7781, 0x8C919A),
  ACCENT(0x2F6FEB, 0x5C96F7),
  SELECTED(0xE3EDFD, 0x28364F),
  PAUSED(0xFFF1BF, 0x4D4220),
  ERROR(0xCF222E, 0xF77C7C),
  FAILED(0xFFE9E8, 0x4A2A2C),
  WARNING(0xA86A00, 0xE0B04F),
  GO(0x1F8F47, 0x5FB872),
  STATEMENT(0xF6F2FF, 0x28253A),
  EXECUTION(0xF0F8FA, 0x1F2A2F),
  DATA(0xFFF9EE, 0x2B2822),
  KEYWORD(0x7D3FD6, 0xC79BF7),
  FUNCTION(0x0B5CC4, 0x6CB2F7),
  OPTION(0xB8500B, 0xF0A066),
  CELL(0x087785, 0x4FC9C9),
  STRING(0x1A7F37, 0x86C98B),
  NUMBER(0xB0306E, 0xEF8FBC),
  CONSTANT(0x7A5210, 0xD9BC85);

  private final Color light;
  private final Color dark;

  Theme(int light, int dark) {
    this.light = new Color(light);
    this.dark = new Color(dark);
  }

  Color color() {
    return FlatLaf.isLafDark() ? dark : light;
  }

  /** As in HTML. */
  String hex() {
    return String.format(Locale.ROOT, "#%06x", color().getRGB() & 0xFFFFFF);
  }

  static Theme of(Highlights.Role role) {
    return role == Highlights.Role.PLAIN
        ? INK
        : role == Highlights.Role.COMMENT ? FAINT : valueOf(role.name());
  }

  static Font codeFont() {
    return UIManager.getFont("monospaced.font");
  }

  static void install(boolean dark) {
    FlatLaf.registerCustomDefaultsSource("dev.spar.ide.ui");
    FlatLaf.setup(dark ? new FlatDarkLaf() : new FlatLightLaf());
    // Swing gives F8 to these, which would keep it from the debugger.
    for (String keys : List.of("Table.ancestorInputMap", "SplitPane.ancestorInputMap")) {
      ((InputMap) UIManager.get(keys)).remove(KeyStroke.getKeyStroke("F8"));
    }
    FlatLaf.updateUI();
  }
}
