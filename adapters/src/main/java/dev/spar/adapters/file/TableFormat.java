package dev.spar.adapters.file;

import dev.spar.core.loop.FieldName;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * A kind of file that holds a table, chosen by its extension. Providers are listed in {@code
 * META-INF/services}. All may be loaded to find one, so they must keep heavy types out of their
 * signatures and static fields.
 */
public interface TableFormat {
  /** In lower case, without the dot. */
  List<String> extensions();

  /**
   * Whether {@code f.import}, {@code f.cursor} and {@code f.export} use it too, where they would
   * otherwise take the file for text. {@code T} always does.
   */
  default boolean replacesText() {
    return false;
  }

  /** Whether {@code f.export} uses it even for members that are not records. */
  default boolean storesPlainValues() {
    return false;
  }

  /** Whether its files store a type for each column, which their sources' statistics give. */
  default boolean typesColumns() {
    return false;
  }

  /**
   * Whether {@code f.export@a} uses it on this file though it does not replace text.
   *
   * @param asksForText whether the call has an option or a separator that only text has
   */
  default boolean takesAppend(DataFile file, boolean ofRecords, boolean asksForText) {
    return false;
  }

  Source source(DataFile file, Read read);

  /** Likewise for SQL, which fixes a table's columns before it reads: no field may turn up late. */
  default Source table(DataFile file, Read read) {
    return source(file, read);
  }

  /** The rows that reach the sink already have just the fields that the script listed. */
  Sink sink(DataFile file, Write write);

  /**
   * @param fields those to read, in this order; all if there are none
   * @param part the sheet or separator that the script gave
   * @param segment which of {@code segments} runs of rows to read, from 1
   */
  record Read(
      boolean titles, List<FieldName> fields, @Nullable Object part, int segment, int segments) {
    public Read(boolean titles, List<FieldName> fields, @Nullable Object part) {
      this(titles, fields, part, 1, 1);
    }
  }

  /**
   * @param part the sheet or separator that the script gave
   */
  record Write(boolean titles, @Nullable Object part, boolean appends) {}

  /** The format for a file's extension, if there is one. Text is the default, not a provider. */
  static @Nullable TableFormat of(DataFile file) {
    String extension = file.extension();
    if (extension.equals("csv") || extension.equals("txt")) {
      return null; // Spares the commonest files the loading of the providers.
    }
    synchronized (Providers.ALL) {
      for (TableFormat format : Providers.ALL) {
        if (format.extensions().contains(extension)) {
          return format;
        }
      }
    }
    return null;
  }

  /** Loads providers, and opens their jars, only until the one that is needed turns up. */
  final class Providers {
    private static final ServiceLoader<TableFormat> ALL =
        ServiceLoader.load(TableFormat.class, TableFormat.class.getClassLoader());

    private Providers() {}
  }
}
