package dev.spar.cli;

import dev.spar.api.SparException;
import dev.spar.cli.io.Streams;
import dev.spar.cli.io.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Runs one command, and turns its outcome into a message and an exit status. */
public final class Main {
  static final int OK = 0;
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;

  private Main() {}

  public static void main(String[] words) {
    if (!List.of(words).contains("console")) { // A chart must not wait for a display that is gone.
      System.setProperty("java.awt.headless", "true");
    }
    System.exit(run(List.of(words), Streams.standard()));
  }

  static int run(List<String> words, Streams streams) {
    try (streams) {
      List<String> ordered = QuickParser.commandFirst(words);
      Subcommand quick = QuickParser.parse(ordered);
      return quick != null ? quick.run(streams) : Commands.run(ordered, streams);
    } catch (SparException e) {
      streams.tell(Objects.requireNonNull(e.getMessage()));
    } catch (UsageException e) {
      streams.tell("spl: " + e.getMessage());
      return WRONG_USAGE;
    } catch (IOException e) {
      if (isClosedPipe(e)) {
        return OK;
      }
      streams.tell("spl: " + e.getMessage());
    } catch (OutOfMemoryError e) {
      streams.tell("spl: out of memory. Give Java a larger heap, as with JAVA_OPTS=-Xmx8g.");
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      streams.tell("spl: a fault in Spar itself: " + e);
    }
    return FAILED;
  }

  /** Java has no exception of its own for a reader that has seen enough, such as {@code head}. */
  private static boolean isClosedPipe(IOException failure) {
    return String.valueOf(failure.getMessage())
        .toLowerCase(Locale.ROOT)
        .matches(".*(broken pipe|pipe is being closed|pipe has been ended).*");
  }
}
