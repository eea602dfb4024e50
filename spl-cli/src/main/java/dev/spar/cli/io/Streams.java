package dev.spar.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** A command's standard streams. Closing it flushes them and leaves them open. */
public final class Streams implements Closeable {
  private static final int LARGEST_INPUT = 64 << 20;
  private static final int USUAL_COLUMNS = 100;

  private final InputStream in;
  private final OutputStream out;
  private final OutputStream err;
  private final int columns;
  private final boolean errIsTerminal;
  private final Progress progress;
  private volatile boolean silent;

  /**
   * @param columns the width of the terminal that {@code out} is, or 0 if it is none
   */
  public Streams(
      InputStream in, OutputStream out, OutputStream err, int columns, boolean errIsTerminal) {
    this.in = in;
    this.columns = columns;
    this.errIsTerminal = errIsTerminal;
    progress = new Progress(err);
    this.out =
        new BufferedOutputStream(columns > 0 ? new TerminalStream(out, progress) : out, 1 << 16);
    this.err = errIsTerminal ? new TerminalStream(err, progress) : err;
  }

  /**
   * The Unix launcher says which streams are terminals. Without it, Java knows only if both are.
   */
  public static Streams standard() {
    Integer columns = Integer.getInteger("spar.cli.columns");
    boolean hasConsole = columns == null && hasConsole();
    return new Streams(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        columns != null ? columns : hasConsole ? USUAL_COLUMNS : 0,
        hasConsole || Boolean.getBoolean("spar.cli.progress"));
  }

  @SuppressWarnings("SystemConsoleNull") // Its cure, Console.isTerminal, is not in Java 17.
  private static boolean hasConsole() {
    return System.console() != null;
  }

  /** Whether standard input and output are both a terminal. */
  public boolean isInteractive() {
    return columns > 0 && hasConsole();
  }

  public InputStream in() {
    return in;
  }

  /** All of standard input, as text. */
  public String readAll() throws IOException {
    byte[] bytes = in.readNBytes(LARGEST_INPUT + 1);
    if (bytes.length > LARGEST_INPUT) {
      throw new IOException("standard input is larger than 64 MB");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new IOException("standard input is not UTF-8 text", e);
    }
  }

  /** Standard output, which is buffered. */
  public OutputStream out() {
    return out;
  }

  /** The width of the terminal that standard output is, or 0 if it is none. */
  public int columns() {
    return columns;
  }

  /** Writes a line to standard output, at once. */
  public void print(String line) throws IOException {
    out.write((line + "\n").getBytes(UTF_8));
    out.flush();
  }

  /** Writes a line to standard error. */
  public void tell(String line) {
    relay(line + "\n");
  }

  /** Writes text to standard error as it is. */
  public void relay(String text) {
    try {
      if (!silent) {
        err.write(text.getBytes(UTF_8));
      }
    } catch (IOException e) {
      silent = true;
    }
  }

  /** Shows that work is going on, if standard error is a terminal, until the result is closed. */
  public Progress showProgress() {
    if (errIsTerminal) {
      progress.start();
    }
    return progress;
  }

  /** Ends all messages, for a process that the user has stopped. */
  void silence() {
    silent = true;
    progress.close();
  }

  @Override
  public void close() throws IOException {
    out.flush();
  }
}
