package dev.spar.adapters.ctx;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Where the manifest of the current version lies. A file's header holds it twice, each copy with a
 * checksum, and a commit writes one after the other: so one of them is always whole.
 */
record Pointer(long start, long end, int checksum) {
  /**
   * Version 2 adds microseconds and instants, and 3 properties. A file is also one of each later
   * version.
   */
  static final int FORMAT_VERSION = 3;

  private static final byte[] SIGNATURE = "PAR1SPARCTX\0".getBytes(US_ASCII);
  private static final byte[] ESPROC_SIGNATURE = "rqdwgt".getBytes(US_ASCII);
  private static final int FIRST_COPY = SIGNATURE.length + Integer.BYTES;
  private static final int COPY_BYTES = 24;
  private static final int HEADER_BYTES = FIRST_COPY + 2 * COPY_BYTES;

  /** A read may meet both copies while they are being written. */
  private static final int ATTEMPTS = 3;

  /** The header of a new file, which points nowhere yet. */
  static byte[] header() {
    return ByteBuffer.allocate(HEADER_BYTES).put(SIGNATURE).putInt(FORMAT_VERSION).array();
  }

  static Pointer read(FileBytes file) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      ByteBuffer header = ByteBuffer.wrap(file.read(0, Math.min(HEADER_BYTES, file.size())));
      requireFormat(header, file);
      for (int at = FIRST_COPY; at < HEADER_BYTES; at += COPY_BYTES) {
        Pointer copy =
            new Pointer(header.getLong(at), header.getLong(at + 8), header.getInt(at + 16));
        if (copy.encode().equals(header.slice(at, COPY_BYTES))) {
          return copy;
        }
      }
    }
    throw file.damaged("its header fails its checksum");
  }

  private static void requireFormat(ByteBuffer header, FileBytes file) {
    String name = file.file().name();
    if (startsWith(header, ESPROC_SIGNATURE)) {
      throw new SplException(
              ErrorCode.UNSUPPORTED,
              name + " was written by esProc, whose .ctx format Spar does not read")
          .hint(
              "Convert it with: spl convert "
                  + name
                  + " new.ctx --esproc PATH, where PATH is esProc's folder or jar.");
    } else if (!startsWith(header, SIGNATURE)) {
      throw new SplException(ErrorCode.BAD_DATA, name + " is not a .ctx file");
    } else if (header.limit() < HEADER_BYTES) {
      throw file.cutShort();
    }
    int version = header.getInt(SIGNATURE.length);
    if (version < 1 || version > FORMAT_VERSION) {
      throw new SplException(
          ErrorCode.UNSUPPORTED,
          name
              + " has format version "
              + version
              + ", and this Spar reads up to "
              + FORMAT_VERSION);
    }
  }

  private static boolean startsWith(ByteBuffer header, byte[] signature) {
    return header.limit() >= signature.length
        && header.slice(0, signature.length).equals(ByteBuffer.wrap(signature));
  }

  Table follow(FileBytes file) {
    byte[] manifest = file.read(start, end - start);
    if (checksum(manifest, manifest.length) != checksum) {
      throw file.damaged("its manifest fails its checksum");
    }
    return Manifest.decode(manifest, file);
  }

  /** What makes a file's header point here, by position. */
  Map<Long, byte[]> patches() {
    return Map.of(
        (long) SIGNATURE.length,
        ByteBuffer.allocate(Integer.BYTES).putInt(FORMAT_VERSION).array(),
        (long) FIRST_COPY,
        encode().array(),
        (long) FIRST_COPY + COPY_BYTES,
        encode().array());
  }

  private ByteBuffer encode() {
    ByteBuffer copy = ByteBuffer.allocate(COPY_BYTES).putLong(start).putLong(end).putInt(checksum);
    return copy.putInt(checksum(copy.array(), copy.position())).flip();
  }

  static int checksum(byte[] bytes, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }
}
