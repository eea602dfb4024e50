package dev.spar.ide.ui;

import com.formdev.flatlaf.FlatClientProperties;
import com.formdev.flatlaf.util.UIScale;
import java.awt.Color;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.Point;
import java.awt.RenderingHints;
import java.awt.event.ActionEvent;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.Arrays;
import java.util.function.Consumer;
import javax.swing.AbstractAction;
import javax.swing.Action;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JScrollPane;
import javax.swing.JSplitPane;
import javax.swing.JTextArea;
import javax.swing.JToolBar;
import javax.swing.KeyStroke;
import javax.swing.SwingUtilities;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import javax.swing.text.DefaultCaret;
import javax.swing.text.JTextComponent;

/** Small parts that every pane is built from. */
final class Widgets {
  private Widgets() {}

  static int px(int size) {
    return UIScale.scale(size);
  }

  /** Keeps Swing from reading the component's text as HTML. */
  static <T extends JComponent> T plain(T component) {
    component.putClientProperty("html.disable", true);
    return component;
  }

  static JLabel faintLabel(String text) {
    JLabel label = plain(new JLabel());
    label.setText(text);
    label.putClientProperty(FlatClientProperties.STYLE, "foreground: $Label.disabledForeground");
    return label;
  }

  static <T extends JComponent> T padded(T component, int vertical, int horizontal) {
    component.setBorder(
        BorderFactory.createEmptyBorder(
            px(vertical), px(horizontal), px(vertical), px(horizontal)));
    return component;
  }

  static JScrollPane scrolled(JComponent view) {
    JScrollPane pane = new JScrollPane(view);
    pane.setBorder(BorderFactory.createEmptyBorder());
    return pane;
  }

  static JSplitPane split(int orientation, JComponent first, JComponent second, double share) {
    first.setMinimumSize(new Dimension(px(120), px(40)));
    second.setMinimumSize(new Dimension(px(120), px(40)));
    first.setPreferredSize(new Dimension());
    second.setPreferredSize(new Dimension());
    JSplitPane pane = new JSplitPane(orientation, true, first, second);
    pane.setResizeWeight(share);
    return pane;
  }

  static JToolBar toolbar(Component... parts) {
    JToolBar bar = new JToolBar();
    Arrays.stream(parts).forEach(bar::add);
    return padded(bar, 3, 6);
  }

  static JButton button(String text, Runnable action) {
    JButton button = plain(new JButton());
    button.setText(text);
    button.addActionListener(event -> action.run());
    return button;
  }

  /** Read-only text that can be selected. */
  static JTextArea textView() {
    JTextArea text = padded(new JTextArea(), 8, 10);
    text.setEditable(false);
    text.putClientProperty(FlatClientProperties.STYLE_CLASS, "monospaced");
    ((DefaultCaret) text.getCaret()).setUpdatePolicy(DefaultCaret.NEVER_UPDATE);
    return text;
  }

  static Action action(String name, Runnable work) {
    return new AbstractAction(name) {
      @Override
      public void actionPerformed(ActionEvent event) {
        work.run();
      }
    };
  }

  /** Binds a key, as {@link KeyStroke#getKeyStroke(String)} spells it, while it has the focus. */
  static void onKey(JComponent component, String key, Runnable work) {
    component.getInputMap().put(KeyStroke.getKeyStroke(key), key);
    component.getActionMap().put(key, action(key, work));
  }

  static void onClick(Component component, int clicks, Consumer<Point> work) {
    component.addMouseListener(
        new MouseAdapter() {
          @Override
          public void mouseClicked(MouseEvent event) {
            if (SwingUtilities.isLeftMouseButton(event) && event.getClickCount() == clicks) {
              work.accept(event.getPoint());
            }
          }
        });
  }

  static void onEdit(JTextComponent field, Runnable work) {
    field
        .getDocument()
        .addDocumentListener(
            new DocumentListener() {
              @Override
              public void insertUpdate(DocumentEvent event) {
                work.run();
              }

              @Override
              public void removeUpdate(DocumentEvent event) {
                work.run();
              }

              @Override
              public void changedUpdate(DocumentEvent event) {}
            });
  }

  /** Draws the wavy line that marks a mistake. */
  static void squiggle(Graphics graphics, int from, int to, int y, Color color) {
    Graphics2D g = (Graphics2D) graphics.create();
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    g.setColor(color);
    int step = px(2);
    for (int x = from, i = 0; x < Math.max(to, from + px(6)); x += step, i++) {
      g.drawLine(x, y + i % 2 * step, x + step, y + (i + 1) % 2 * step);
    }
    g.dispose();
  }
}
