package dev.spar.core.job;

import static java.nio.channels.FileChannel.MapMode.READ_ONLY;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Copies a large part of a file out of a mapping that lasts only as long. That saves the second
 * copy of a plain read into an array, and the system's work for each cached page.
 */
final class MappedRead {
  /** Java 17 has no public way to end a mapping, and until it ends Windows locks the file. */
  private static final MethodHandle UNMAP = unmapper();

  private MappedRead() {}

  /** Fills the rest of the buffer, or gives false if only a plain read can say what is wrong. */
  static boolean read(FileChannel from, long position, ByteBuffer into) {
    MappedByteBuffer mapped;
    try {
      mapped = from.map(READ_ONLY, position, into.remaining());
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
    try {
      return copy(mapped, into);
    } catch (InternalError e) {
      return false;
    } finally {
      unmap(mapped);
    }
  }

  /** A page that cannot be read ends the copy, but Java throws its error some time later. */
  private static boolean copy(ByteBuffer mapped, ByteBuffer into) {
    byte last = mapped.get(mapped.limit() - 1);
    into.put(into.limit() - 1, (byte) ~last).put(into.position(), mapped, 0, mapped.limit());
    return into.get(into.limit() - 1) == last;
  }

  private static void unmap(ByteBuffer mapped) {
    try {
      UNMAP.invokeExact(mapped);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle unmapper() {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return MethodHandles.lookup()
          .unreflect(unsafe.getMethod("invokeCleaner", ByteBuffer.class))
          .bindTo(instance.get(null));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Java lacks the module jdk.unsupported", e);
    }
  }
}
