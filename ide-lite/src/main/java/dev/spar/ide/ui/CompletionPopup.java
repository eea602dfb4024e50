package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import dev.spar.ide.edit.Clips;
import dev.spar.ide.edit.Completion;
import dev.spar.ide.edit.Completion.Proposal;
import java.awt.BorderLayout;
import java.awt.Container;
import java.awt.EventQueue;
import java.awt.Point;
import java.awt.event.KeyAdapter;
import java.awt.event.KeyEvent;
import java.util.List;
import javax.swing.BorderFactory;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JEditorPane;
import javax.swing.JLayeredPane;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JRootPane;
import javax.swing.JScrollPane;
import javax.swing.JTextPane;
import javax.swing.ScrollPaneConstants;
import javax.swing.SwingUtilities;
import javax.swing.UIManager;

/**
 * The proposals under the caret, beside the help for the selected one. It never takes the focus.
 */
final class CompletionPopup {
  private static final int MOST_ROWS = 10;

  private final JTextPane field;
  private final JPanel panel = new JPanel(new BorderLayout());
  private final JList<Proposal> list = new JList<>();
  private final JEditorPane help = Widgets.padded(new JEditorPane("text/html", ""), 6, 10);
  private final JScrollPane helpPane = Widgets.scrolled(help);
  private boolean browsed;

  CompletionPopup(JTextPane field) {
    this.field = field;
    list.setName("proposals");
    list.setFocusable(false);
    list.setFixedCellHeight(px(22));
    DefaultListCellRenderer label = Widgets.plain(new DefaultListCellRenderer());
    list.setCellRenderer(
        (owner, proposal, index, selected, focused) -> {
          label.getListCellRendererComponent(
              owner,
              proposal.kind() == Completion.Kind.OPTION
                  ? proposal.label() + "  " + proposal.doc()
                  : proposal.label(),
              index,
              selected,
              false);
          label.setFont(
              proposal.kind() == Completion.Kind.OPTION ? owner.getFont() : Theme.codeFont());
          label.setForeground(
              (proposal.kind() == Completion.Kind.FUNCTION ? Theme.FUNCTION : Theme.INK).color());
          return label;
        });
    list.addListSelectionListener(event -> showHelp());
    Widgets.onClick(list, 2, point -> accept());
    help.setEditable(false);
    help.setFocusable(false);
    help.putClientProperty(JEditorPane.HONOR_DISPLAY_PROPERTIES, true);

    helpPane.setHorizontalScrollBarPolicy(ScrollPaneConstants.HORIZONTAL_SCROLLBAR_NEVER);
    JScrollPane listPane = Widgets.scrolled(list);
    listPane.setHorizontalScrollBarPolicy(ScrollPaneConstants.HORIZONTAL_SCROLLBAR_NEVER);
    panel.add(listPane, BorderLayout.WEST);
    panel.add(helpPane);
    field.addKeyListener(
        new KeyAdapter() {
          @Override
          public void keyPressed(KeyEvent event) {
            int key = event.getKeyCode();
            if (panel.isShowing() && (key == KeyEvent.VK_DOWN || key == KeyEvent.VK_UP)) {
              browsed = true;
              select(
                  Math.floorMod(
                      list.getSelectedIndex() + (key == KeyEvent.VK_DOWN ? 1 : -1),
                      list.getModel().getSize()));
              event.consume();
            } else if (key >= KeyEvent.VK_END && key <= KeyEvent.VK_RIGHT) {
              hide();
            }
          }
        });
    Widgets.onClick(field, 1, point -> hide());
  }

  void show(List<Proposal> proposals) {
    hide();
    JRootPane root = field.getRootPane();
    if (proposals.isEmpty() || root == null) {
      return;
    }
    JLayeredPane layers = root.getLayeredPane();
    int left =
        field.getFontMetrics(field.getFont()).charWidth('0')
            * proposals.get(0).start()
            % Math.max(1, field.getWidth());
    Point corner =
        SwingUtilities.convertPoint(
            field.getParent(), left, field.getParent().getHeight() + px(22), layers);
    // An option's help is one sentence, which stands beside its letter.
    boolean options = proposals.get(0).kind() == Completion.Kind.OPTION;
    boolean helped = proposals.stream().anyMatch(proposal -> !proposal.forms().isEmpty());
    int width = Math.min(px(options || helped ? 620 : 240), layers.getWidth());
    int rows = helped ? MOST_ROWS : Math.min(MOST_ROWS, proposals.size());
    helpPane.setVisible(helped);
    SwingUtilities.updateComponentTreeUI(panel);
    panel.setBorder(BorderFactory.createLineBorder(UIManager.getColor("Component.borderColor")));
    panel.setBounds(
        Math.min(corner.x, layers.getWidth() - width),
        corner.y,
        width,
        rows * list.getFixedCellHeight() + 2);
    layers.add(panel, JLayeredPane.POPUP_LAYER);
    boolean scrolls = proposals.size() > rows;
    list.setFixedCellWidth(
        helped ? px(170) : width - 2 - (scrolls ? px(UIManager.getInt("ScrollBar.width")) : 0));
    list.setListData(proposals.toArray(new Proposal[0]));
    panel.validate();
    select(0);
  }

  private void select(int index) {
    list.setSelectedIndex(index);
    list.ensureIndexIsVisible(index);
  }

  /** Tells whether it was showing. */
  boolean hide() {
    Container layers = panel.getParent();
    browsed = false;
    if (layers != null) {
      layers.remove(panel);
      layers.repaint(panel.getX(), panel.getY(), panel.getWidth(), panel.getHeight());
    }
    return layers != null;
  }

  /** Whether the user has moved through the list, and so means Enter for it. */
  boolean isBrowsed() {
    return browsed;
  }

  /** Types the selected proposal, and tells whether there was one. */
  boolean accept() {
    Proposal chosen = list.getSelectedValue();
    if (!hide() || chosen == null) {
      return false;
    }
    field.select(chosen.start(), field.getCaretPosition());
    field.replaceSelection(chosen.text());
    if (!chosen.text().endsWith("/")) { // After a folder, what it holds is proposed.
      EventQueue.invokeLater(this::hide);
    }
    return true;
  }

  private void showHelp() {
    Proposal proposal = list.getSelectedValue();
    String text =
        proposal == null ? "" : Clips.escaped(proposal.doc()) + FunctionHelp.html(proposal.forms());
    help.setText("<html>" + text);
    help.setCaretPosition(0);
  }
}
