package dev.spar.it.plugin;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import dev.spar.runtime.catalog.FunctionProvider;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads {@code .properties} files as tables, and adds a function for their names. */
public final class PropertiesPlugin implements TableFormat, FunctionProvider {
  @SplFunction(form = "section(name)", doc = "The part of a name before its first dot.")
  @Example(spl = "section(\"a.b\")", gives = "\"a\"")
  public static String section(
      String name, @Option(letter = 'z', doc = "After its last dot.") boolean last) {
    String[] parts = name.split("\\.", -1);
    return parts[last ? parts.length - 1 : 0];
  }

  @Override
  public List<String> extensions() {
    return List.of("properties");
  }

  @Override
  public Source source(DataFile file, Read read) {
    Properties all = new Properties();
    try (InputStream in = file.open()) {
      all.load(in);
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
    return entries(new TreeMap<>(all));
  }

  public static Source entries(Map<?, ?> entries) {
    Store rows = new Store(Shape.of("name", "value"));
    entries.forEach((name, value) -> rows.append(new Object[] {name, value}));
    return new SequenceSource(Seq.table(rows));
  }

  @Override
  public Sink sink(DataFile file, Write write) {
    throw new SplException(ErrorCode.UNSUPPORTED, "a .properties file can only be read");
  }
}
