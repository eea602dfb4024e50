package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.api.Reference;
import dev.spar.ide.edit.Completion;
import dev.spar.ide.edit.Document;
import dev.spar.ide.edit.Highlights;
import dev.spar.ide.edit.Sheet;
import dev.spar.parser.Address;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.Graphics;
import java.awt.Rectangle;
import java.awt.Shape;
import java.awt.event.FocusAdapter;
import java.awt.event.FocusEvent;
import java.awt.event.KeyAdapter;
import java.awt.event.KeyEvent;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import javax.swing.BorderFactory;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextPane;
import javax.swing.ScrollPaneConstants;
import javax.swing.SwingConstants;
import javax.swing.text.BadLocationException;
import javax.swing.text.DefaultHighlighter;
import javax.swing.text.Highlighter;
import javax.swing.text.JTextComponent;
import javax.swing.text.LabelView;
import javax.swing.text.SimpleAttributeSet;
import javax.swing.text.StyleConstants;
import javax.swing.text.StyledEditorKit;
import javax.swing.text.View;
import javax.swing.text.ViewFactory;
import org.jspecify.annotations.Nullable;

/** Edits the selected cell. Each keystroke goes straight to the document, so none can be lost. */
final class FormulaBar {
  /** Lets a long formula without spaces break anywhere. */
  @SuppressWarnings("serial")
  private static final class WrappingKit extends StyledEditorKit {
    @Override
    public ViewFactory getViewFactory() {
      ViewFactory usual = super.getViewFactory();
      return element ->
          !element.isLeaf()
              ? usual.create(element)
              : new LabelView(element) {
                @Override
                public float getMinimumSpan(int axis) {
                  return axis == View.X_AXIS ? 0 : super.getMinimumSpan(axis);
                }
              };
    }
  }

  final JPanel panel = Widgets.padded(new JPanel(new BorderLayout(px(6), px(2))), 5, 8);
  private final JTextPane field = Widgets.padded(new JTextPane(), 4, 6);
  private final JScrollPane frame = new JScrollPane(field);
  private final JLabel address = new JLabel("", SwingConstants.CENTER);
  private final JLabel hint = Widgets.plain(new JLabel());
  private final CompletionPopup popup = new CompletionPopup(field);
  private final Document document;
  private final GridView grid;
  private final Marks marks;
  private final Supplier<@Nullable Reference> reference;
  private final Completion.Known known;
  private Address cell = new Address(1, 1);
  private boolean loading;
  private boolean editing;

  /** The reference is null until it has been read. */
  FormulaBar(
      Document document,
      GridView grid,
      Marks marks,
      Supplier<@Nullable Reference> reference,
      Completion.Known known) {
    this.document = document;
    this.grid = grid;
    this.marks = marks;
    this.reference = reference;
    this.known = known;
    field.setEditorKit(new WrappingKit());
    field.setName("formula");
    field.getAccessibleContext().setAccessibleName("Formula");
    field.putClientProperty(FlatClientProperties.STYLE_CLASS, "monospaced");
    frame.putClientProperty(FlatClientProperties.STYLE, "arc: 6");
    frame.setHorizontalScrollBarPolicy(ScrollPaneConstants.HORIZONTAL_SCROLLBAR_NEVER);
    address.putClientProperty(FlatClientProperties.STYLE, "font: bold");
    address.setPreferredSize(new Dimension(px(38), 0));
    hint.setName("hint");
    hint.setBorder(BorderFactory.createEmptyBorder(0, px(50), 0, 0));
    panel.add(address, BorderLayout.WEST);
    panel.add(frame);
    panel.add(hint, BorderLayout.SOUTH);
    listenToField();
    listenToGrid();
    refresh();
  }

  private void listenToField() {
    Widgets.onEdit(field, this::typed);
    Widgets.onKey(
        field,
        "ENTER",
        () -> {
          if (!(popup.isBrowsed() && popup.accept())) {
            leave(1, 0);
          }
        });
    Widgets.onKey(
        field,
        "TAB",
        () -> {
          if (!popup.accept()) {
            leave(0, 1);
          }
        });
    Widgets.onKey(field, "shift TAB", () -> leave(0, -1));
    Widgets.onKey(field, "alt ENTER", () -> field.replaceSelection("\n"));
    Widgets.onKey(
        field,
        "ESCAPE",
        () -> {
          if (!popup.hide()) {
            document.cancelTyping();
            leave(0, 0);
          }
        });
    Widgets.onKey(field, "ctrl SPACE", () -> propose(true));
    field.addCaretListener(event -> EventQueue.invokeLater(this::showHint));
    field.addFocusListener(
        new FocusAdapter() {
          @Override
          public void focusGained(FocusEvent event) {
            editing = true;
          }

          @Override
          public void focusLost(FocusEvent event) {
            popup.hide();
            if (!event.isTemporary()) {
              finish();
            }
          }
        });
  }

  private void listenToGrid() {
    Widgets.onKey(grid.table, "F2", this::edit);
    Widgets.onClick(grid.table, 2, point -> edit());
    grid.table.addKeyListener(
        new KeyAdapter() {
          @Override
          public void keyTyped(KeyEvent event) {
            // Ctrl with Alt is how Windows reports AltGr.
            if (!Character.isISOControl(event.getKeyChar())
                && event.isControlDown() == event.isAltDown()
                && !event.isMetaDown()) {
              field.selectAll();
              field.replaceSelection(String.valueOf(event.getKeyChar()));
              edit();
            }
          }
        });
  }

  private void edit() {
    editing = true;
    field.setCaretPosition(field.getDocument().getLength());
    field.requestFocusInWindow();
  }

  private void leave(int rows, int columns) {
    finish();
    grid.moveBy(rows, columns);
    grid.table.requestFocusInWindow();
  }

  /** Ends the edit, keeping what was typed, and gives the keyboard back to the grid. */
  void commit() {
    if (editing) {
      leave(0, 0);
    }
  }

  private void finish() {
    editing = false;
    popup.hide();
    document.finishTyping();
    showHint();
  }

  private String text() {
    try {
      return field.getText(0, field.getDocument().getLength());
    } catch (BadLocationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void typed() {
    if (!loading) {
      loading = true;
      try {
        document.type(cell, text());
      } finally {
        loading = false;
      }
      EventQueue.invokeLater(
          () -> {
            refresh();
            propose(false);
          });
    }
  }

  /** Follows the selection, the document and the marks. */
  void refresh() {
    if (loading) {
      return;
    }
    if (!cell.equals(grid.cell())) {
      cell = grid.cell();
      popup.hide();
      document.finishTyping();
    }
    Sheet sheet = document.sheet();
    address.setText(cell.toString());
    if (!text().equals(sheet.text(cell))) {
      loading = true;
      field.setText("");
      field.replaceSelection(sheet.text(cell));
      loading = false;
    }
    colour(sheet);
    int line = field.getFontMetrics(field.getFont()).getHeight();
    int wanted = field.getWidth() == 0 ? 0 : field.getPreferredSize().height;
    frame.setPreferredSize(
        new Dimension(
            0,
            Math.min(6 * line + px(8), Math.max(line + px(8), wanted))
                + frame.getInsets().top
                + frame.getInsets().bottom));
    panel.revalidate();
    showHint();
  }

  private void colour(Sheet sheet) {
    for (Highlights.Stretch stretch : Highlights.of(sheet, cell)) {
      SimpleAttributeSet style = new SimpleAttributeSet();
      StyleConstants.setForeground(style, Theme.of(stretch.role()).color());
      field
          .getStyledDocument()
          .setCharacterAttributes(stretch.start(), stretch.end() - stretch.start(), style, true);
    }
    Highlighter highlighter = field.getHighlighter();
    Arrays.stream(highlighter.getHighlights())
        .filter(old -> old.getPainter() instanceof Squiggle)
        .forEach(highlighter::removeHighlight);
    for (Marks.Mark mark : marks.of(sheet, cell)) {
      try {
        highlighter.addHighlight(
            Math.max(0, Math.min(mark.start(), mark.end() - 1)),
            mark.end(),
            new Squiggle(mark.ink()));
      } catch (BadLocationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private @Nullable Completion completion() {
    Reference functions = reference.get();
    return functions == null
        ? null
        : new Completion(functions, document.sheet(), cell, field.getCaretPosition());
  }

  /** While a call is being typed its form is more use than the news that it is unfinished. */
  private void showHint() {
    Completion completion = editing ? completion() : null;
    List<Reference.Form> forms = completion == null ? List.of() : completion.enclosingForms();
    List<Marks.Mark> wrong = marks.of(document.sheet(), cell);
    boolean unfinished =
        !forms.isEmpty() && field.getCaretPosition() == field.getDocument().getLength();
    if (!wrong.isEmpty() && !unfinished) {
      hint.setText(wrong.get(0).message());
      hint.setForeground(wrong.get(0).ink().color());
    } else {
      hint.setText(forms.isEmpty() ? " " : forms.get(0).title() + "   " + forms.get(0).doc());
      hint.setForeground(Theme.FAINT.color());
    }
  }

  private void propose(boolean asked) {
    Completion completion = editing ? completion() : null;
    List<Completion.Proposal> proposals =
        completion != null && (asked || completion.isInviting())
            ? completion.proposals(known)
            : List.of();
    // A name that is already whole needs no list, which would keep Tab from leaving the cell.
    int caret = field.getCaretPosition();
    boolean whole =
        proposals.stream()
            .anyMatch(
                proposal ->
                    proposal.kind() != Completion.Kind.FUNCTION
                        && text().substring(proposal.start(), caret).equals(proposal.text()));
    popup.show(whole && !asked ? List.of() : proposals);
  }

  private static final class Squiggle extends DefaultHighlighter.DefaultHighlightPainter {
    private final Theme ink;

    Squiggle(Theme ink) {
      super(new Color(0, true));
      this.ink = ink;
    }

    @Override
    public @Nullable Shape paintLayer(
        Graphics g, int from, int to, Shape bounds, JTextComponent text, View view) {
      Shape painted = super.paintLayer(g, from, to, bounds, text, view);
      if (painted != null) {
        Rectangle box = painted.getBounds();
        Widgets.squiggle(g, box.x, box.x + box.width, box.y + box.height - px(3), ink.color());
      }
      return painted;
    }
  }
}
