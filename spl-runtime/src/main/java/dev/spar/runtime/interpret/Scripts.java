package dev.spar.runtime.interpret;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.InputLog;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import dev.spar.parser.Grid;
import dev.spar.parser.Parameter;
import dev.spar.parser.ScriptFormatException;
import dev.spar.parser.SplText;
import dev.spar.parser.SplxFormat;
import dev.spar.runtime.catalog.Catalog;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's compiled scripts. A file is compiled again as soon as its bytes change. */
public final class Scripts {
  private static final int MOST_KEPT = 256;
  private static final int LARGEST_FILE = 64 << 20;
  private static final List<String> EXTENSIONS = List.of(".splx", ".spl", ".dfx");

  /** Of all namespaces, since a cell is bound once for all the jobs that run it. */
  private static final Set<String> REGISTERED_NAMES = ConcurrentHashMap.newKeySet();

  /** The content is a script's text, or a file's bytes. */
  private record Key(String name, Object content) {
    // Written out, because linking the generated methods adds 20 ms to every start.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && name.equals(key.name) && content.equals(key.content);
    }

    @Override
    public int hashCode() {
      return 31 * name.hashCode() + content.hashCode();
    }
  }

  private final Supplier<Catalog> catalog;
  private final Map<Key, Program> recent = new LinkedHashMap<>(16, 0.75f, true);

  public Scripts(Supplier<Catalog> catalog) {
    this.catalog = catalog;
  }

  public Program compile(String name, String text) {
    return cached(new Key(name, text), () -> SplText.read(text));
  }

  public Program compile(String name, Grid grid) {
    return new Program(name, grid, catalog.get());
  }

  public Catalog catalog() {
    return catalog.get();
  }

  public Program query(String sql) {
    return Program.ofQuery(sql, catalog.get());
  }

  /** A {@code .spl} file in this charset, or any other as a {@code .splx} file. */
  public Program load(String name, Path file, @Nullable String charset) {
    return load(name, file.toString(), () -> Files.newInputStream(file), charset);
  }

  /** Likewise, from a class path. */
  public Program load(String name, URL resource, @Nullable String charset) {
    return load(name, resource.getPath(), resource::openStream, charset);
  }

  private interface Content {
    InputStream open() throws IOException;
  }

  private Program load(String name, String path, Content content, @Nullable String charset) {
    try (InputStream stream = content.open()) {
      byte[] bytes = stream.readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw new SplException(ErrorCode.LIMIT, "the script " + name + " is larger than 64 MB");
      }
      boolean isText = path.toLowerCase(Locale.ROOT).endsWith(".spl");
      return cached(
          new Key(name, ByteBuffer.wrap(bytes)),
          () -> isText ? SplText.read(decode(name, bytes, charset)) : SplxFormat.read(bytes));
    } catch (NoSuchFileException e) {
      throw new SplException(ErrorCode.IO, "there is no script " + name);
    } catch (IOException e) {
      throw new SplException(
          ErrorCode.IO, "cannot read the script " + name + ": " + e.getMessage(), e);
    }
  }

  private static String decode(String name, byte[] bytes, @Nullable String charset) {
    boolean utf16 = bytes.length > 1 && (bytes[0] & 0xFF) + (bytes[1] & 0xFF) == 0xFF + 0xFE;
    Charset used =
        utf16
            ? StandardCharsets.UTF_16
            : charset == null ? StandardCharsets.UTF_8 : Charset.forName(charset);
    try {
      return used.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new SplException(
              ErrorCode.BAD_DATA, "the script " + name + " is not in the charset " + used)
          .hint("Save it as UTF-8, or name its charset in the setting spl.charset.");
    }
  }

  private Program cached(Key key, Supplier<Grid> reader) {
    synchronized (recent) {
      Program known = recent.get(key);
      if (known != null) {
        return known;
      }
    }
    Program program;
    try {
      program = new Program(key.name, reader.get(), catalog.get());
    } catch (ScriptFormatException e) {
      throw new SplException(
          ErrorCode.SYNTAX, (key.name.isEmpty() ? "" : key.name + ": ") + e.getMessage());
    }
    synchronized (recent) {
      recent.put(key, program);
      if (recent.size() > MOST_KEPT) {
        recent.remove(recent.keySet().iterator().next());
      }
    }
    return program;
  }

  /**
   * A run of the script that another calls, ready to start, with its parameters filled in order.
   */
  public static Activation activate(
      Activation caller, String name, List<@Nullable Object> arguments) {
    Job job = caller.job();
    Scripts scripts = job.service(Scripts.class, () -> new Scripts(caller.program::catalog));
    Path found = find(name, job.settings(), job.access());
    URL packaged = found == null ? findPackaged(name, job) : null;
    String charset = job.settings().get("spl.charset");
    InputLog log = job.service(InputLog.class);
    if (log != null && found != null) {
      log.add(found);
    }
    Program program =
        packaged != null
            ? scripts.load(name, packaged, charset)
            : scripts.load(name, found == null ? job.readable(name) : found, charset);
    Activation activation = new Activation(program, job, caller);
    List<Parameter> parameters = program.grid().parameters();
    for (int i = 0; i < Math.min(arguments.size(), parameters.size()); i++) {
      activation.set(parameters.get(i).name(), arguments.get(i));
    }
    return activation;
  }

  /** A job that is confined to a folder does not see the class path. */
  private static @Nullable URL findPackaged(String name, Job job) {
    ClassLoader resources = job.access().root() == null ? job.service(ClassLoader.class) : null;
    if (resources == null) {
      return null;
    }
    boolean isWhole = EXTENSIONS.stream().anyMatch(name.toLowerCase(Locale.ROOT)::endsWith);
    return (isWhole ? Stream.of(name) : EXTENSIONS.stream().map(name::concat))
        .map(resources::getResource)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /**
   * The script file that a name means, which may lack its extension: in a folder of {@code
   * spl.splPath}, or else in the home folder. Null if there is none that may be read.
   */
  public static @Nullable Path find(String name, Settings settings, AccessPolicy access) {
    String folders = Objects.requireNonNullElse(settings.get("spl.splPath"), "") + ";";
    try {
      for (String folder : folders.split(";", -1)) {
        for (String extension : List.of("", ".splx", ".spl", ".dfx")) {
          Path file = settings.home().resolve(folder).resolve(name + extension).normalize();
          if (Files.isRegularFile(file) && access.allows(file)) {
            return file;
          }
        }
      }
      return null;
    } catch (InvalidPathException e) {
      throw SplException.badArgument("not a file name: " + e.getReason());
    }
  }

  /** Makes a script callable by name in a job's namespace; with null, no longer. */
  public static void register(String name, @Nullable String script, Job job) {
    REGISTERED_NAMES.add(name);
    job.namespace().scripts().compute(name, (same, old) -> script);
  }

  static boolean mayBeRegistered(String name) {
    return REGISTERED_NAMES.contains(name);
  }
}
