package dev.spar.ide.ui;

import dev.spar.ide.edit.Clips;
import java.awt.Toolkit;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.Transferable;
import java.awt.datatransfer.UnsupportedFlavorException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Cells on the system's clipboard, as text and as a table. */
record CellClipboard(List<List<String>> rows) implements Transferable {
  static void copy(List<List<String>> rows) {
    Toolkit.getDefaultToolkit().getSystemClipboard().setContents(new CellClipboard(rows), null);
  }

  /** Empty if it holds no text. */
  static String text() {
    try {
      return (String)
          Toolkit.getDefaultToolkit().getSystemClipboard().getData(DataFlavor.stringFlavor);
    } catch (UnsupportedFlavorException | IOException | IllegalStateException e) {
      return "";
    }
  }

  @Override
  public DataFlavor[] getTransferDataFlavors() {
    return new DataFlavor[] {DataFlavor.allHtmlFlavor, DataFlavor.stringFlavor};
  }

  @Override
  public boolean isDataFlavorSupported(DataFlavor flavor) {
    return Arrays.asList(getTransferDataFlavors()).contains(flavor);
  }

  @Override
  public Object getTransferData(DataFlavor flavor) throws UnsupportedFlavorException {
    if (!isDataFlavorSupported(flavor)) {
      throw new UnsupportedFlavorException(flavor);
    }
    return flavor.equals(DataFlavor.stringFlavor) ? Clips.text(rows) : Clips.html(rows);
  }
}
