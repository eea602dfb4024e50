package dev.spar.cli.io;

import dev.spar.api.Spar;
import dev.spar.ide.edit.SafeFiles;
import dev.spar.ide.edit.ScriptFile;
import dev.spar.parser.Grid;
import java.io.IOException;
import java.nio.file.Path;

/** Writes a script whole, or leaves its file as it was. */
public final class ScriptFiles {
  private ScriptFiles() {}

  /** The extension gives the format. */
  public static void write(Spar engine, Grid grid, String name) throws IOException {
    if (!name.matches("(?is).*\\.(spl|splx|dfx)")) {
      throw new UsageException(name + " must end in .spl, .splx or .dfx");
    }
    try {
      new ScriptFile(Path.of(name), ScriptFile.charsetOf(engine)).write(grid);
    } catch (IOException e) {
      throw new IOException("cannot write " + name + ": " + SafeFiles.reason(e), e);
    }
  }
}
