package dev.spar.ide.ui;

import com.formdev.flatlaf.ui.FlatUIUtils;
import com.formdev.flatlaf.util.ColorFunctions;
import com.formdev.flatlaf.util.UIScale;
import java.awt.BasicStroke;
import java.awt.Component;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import javax.swing.Icon;

/** The icons, drawn as shapes on a square of 16, so that they are sharp at any density. */
enum Glyph implements Icon {
  RUN(Theme.GO),
  RUN_TO(Theme.ACCENT),
  RUN_CELL(Theme.ACCENT),
  STEP(Theme.ACCENT),
  PAUSE(Theme.WARNING),
  STOP(Theme.ERROR),
  BREAKPOINT(Theme.ERROR),
  FOLDER(Theme.FAINT),
  FILE(Theme.FAINT),
  SCRIPT(Theme.KEYWORD),
  TABLE(Theme.GO),
  DATABASE(Theme.ACCENT);

  private final Theme ink;

  Glyph(Theme ink) {
    this.ink = ink;
  }

  /** The window's icon: a grid, one of whose cells is lit. */
  static BufferedImage emblem() {
    BufferedImage image = new BufferedImage(128, 128, BufferedImage.TYPE_INT_ARGB);
    Graphics2D g = image.createGraphics();
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    for (int cell = 0; cell < 4; cell++) {
      g.setColor((cell == 3 ? Theme.GO : Theme.ACCENT).color());
      g.fillRoundRect(8 + cell % 2 * 60, 8 + cell / 2 * 60, 52, 52, 16, 16);
    }
    g.dispose();
    return image;
  }

  @Override
  public void paintIcon(Component owner, Graphics graphics, int x, int y) {
    Graphics2D g = (Graphics2D) graphics.create();
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    g.translate(x, y);
    UIScale.scaleGraphics(g);
    g.setColor(owner.isEnabled() ? ink.color() : ColorFunctions.fade(Theme.FAINT.color(), 0.45f));
    g.setStroke(
        new BasicStroke(
            compareTo(FOLDER) < 0 ? 1.6f : 1.1f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    switch (this) {
      case RUN -> g.fill(FlatUIUtils.createPath(3.5, 2, 14, 8, 3.5, 14));
      case RUN_TO -> {
        g.fill(FlatUIUtils.createPath(2, 3, 10.5, 8, 2, 13));
        g.drawLine(13, 3, 13, 12);
      }
      case RUN_CELL -> {
        g.drawRoundRect(1, 2, 13, 11, 3, 3);
        g.fill(FlatUIUtils.createPath(6, 5, 11, 8, 6, 11));
      }
      case STEP -> {
        g.drawLine(8, 1, 8, 8);
        g.draw(FlatUIUtils.createPath(false, 4, 5, 8, 9, 12, 5));
        g.fillOval(6, 12, 5, 4);
      }
      case PAUSE -> {
        g.fillRoundRect(3, 3, 4, 10, 2, 2);
        g.fillRoundRect(9, 3, 4, 10, 2, 2);
      }
      case STOP -> g.fillRoundRect(3, 3, 10, 10, 3, 3);
      case BREAKPOINT -> g.fillOval(4, 4, 9, 9);
      case FOLDER -> g.draw(FlatUIUtils.createPath(1, 3, 6, 3, 8, 5, 14, 5, 14, 13, 1, 13));
      case FILE -> g.draw(FlatUIUtils.createPath(3, 2, 9, 2, 12, 5, 12, 14, 3, 14));
      case SCRIPT -> {
        g.drawRoundRect(2, 2, 11, 11, 3, 3);
        g.drawLine(5, 6, 10, 6);
        g.drawLine(5, 9, 10, 9);
      }
      case TABLE -> {
        g.drawRoundRect(2, 2, 11, 11, 3, 3);
        g.drawLine(2, 6, 13, 6);
        g.drawLine(6, 2, 6, 13);
      }
      case DATABASE -> {
        g.drawOval(2, 2, 11, 4);
        g.drawArc(2, 10, 11, 4, 180, 180);
        g.drawLine(2, 4, 2, 12);
        g.drawLine(13, 4, 13, 12);
      }
    }
    g.dispose();
  }

  @Override
  public int getIconWidth() {
    return Widgets.px(16);
  }

  @Override
  public int getIconHeight() {
    return Widgets.px(16);
  }
}
