package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Disk;
import dev.spar.core.job.Transfers;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Text that is compressed, remote or in another charset. It is turned into UTF-8 as far as it is
 * asked for: the start in memory, the rest in a temporary file.
 */
final class DecodedBytes extends TextBytes {

  private final InputStream in;
  private byte[] head = {};
  private int headLength;
  private @Nullable Path spillPath;
  private @Nullable FileChannel spill;
  private long size;
  private boolean ended;

  /** Kept so that no reader can go on past the place where another failed. */
  private @Nullable SplException failure;

  /** Null until the first block has shown whether there is a byte-order mark. */
  private @Nullable CharsetDecoder decoder;

  /** The start of a character that the last block ended in. */
  private byte[] leftOver = {};

  DecodedBytes(DataFile file, @Nullable Object version) throws IOException {
    super(file, version);
    in = Encodings.open(file);
  }

  @Override
  public synchronized long clamp(long position) {
    while (size < position && !ended) {
      file.job().checkCancelled();
      if (failure != null) {
        throw failure;
      }
      try {
        decodeBlock();
      } catch (IOException e) {
        failure = file.cannotRead(e);
      } catch (SplException e) {
        failure = e;
      }
    }
    return Math.min(position, size);
  }

  private void decodeBlock() throws IOException {
    byte[] block = in.readNBytes(Thresholds.DECODED_BLOCK_BYTES);
    boolean last = block.length < Thresholds.DECODED_BLOCK_BYTES;
    int from = 0;
    if (decoder == null) {
      Encodings.Start start = Encodings.start(block, file.charset());
      decoder = start.charset().newDecoder();
      from = start.markLength();
    }
    byte[] utf8 = Arrays.copyOfRange(block, from, block.length);
    store(decoder.charset().equals(UTF_8) ? utf8 : transcode(decoder, utf8, last));
    ended = last;
  }

  private byte[] transcode(CharsetDecoder from, byte[] block, boolean last) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(leftOver.length + block.length);
    bytes.put(leftOver).put(block).flip();
    CharBuffer text = CharBuffer.allocate((int) (bytes.limit() * from.maxCharsPerByte()) + 8);
    CoderResult result = from.decode(bytes, text, last);
    byte[] utf8 = text.flip().toString().getBytes(UTF_8);
    if (result.isError()) {
      store(utf8);
      throw file.undecodable(place(size), null);
    }
    leftOver = new byte[bytes.remaining()];
    bytes.get(leftOver);
    return utf8;
  }

  private void store(byte[] utf8) throws IOException {
    if (size < Thresholds.DECODED_MEMORY_BYTES) {
      if (headLength + utf8.length > head.length) {
        head = Arrays.copyOf(head, Math.max(2 * head.length, headLength + utf8.length));
      }
      System.arraycopy(utf8, 0, head, headLength, utf8.length);
      headLength += utf8.length;
    } else {
      if (spill == null) {
        spillPath = file.job().temporaryFile();
        spill =
            Disk.of(file.job()).open(spillPath, StandardOpenOption.READ, StandardOpenOption.WRITE);
      }
      Transfers.write(spill, size - headLength, ByteBuffer.wrap(utf8));
    }
    size += utf8.length;
  }

  @Override
  public synchronized void read(long position, byte[] into, int from, int to) {
    int inMemory = (int) Math.max(0, Math.min(to - from, headLength - position));
    if (inMemory > 0) {
      System.arraycopy(head, (int) position, into, from, inMemory);
    }
    try {
      if (spill != null) {
        ByteBuffer rest = ByteBuffer.wrap(into, from + inMemory, to - from - inMemory);
        Transfers.read(spill, position + inMemory - headLength, rest);
      }
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  @Override
  synchronized void release() throws IOException {
    try (in) {
      if (spill != null && spillPath != null) {
        spill.close();
        Files.deleteIfExists(spillPath);
      }
    }
  }
}
