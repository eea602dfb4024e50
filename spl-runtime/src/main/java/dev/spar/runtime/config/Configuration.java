package dev.spar.runtime.config;

import dev.spar.adapters.jdbc.DataSource;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a configuration file says.
 *
 * @param settings by their {@code spl.*} names
 */
public record Configuration(Map<String, String> settings, List<DataSource> sources) {
  /** Reads Spar's own file of properties, or a {@code raqsoftConfig.xml}. */
  public static Configuration read(Path file) {
    String subject = "the configuration file " + file;
    try {
      String text = Files.readString(file).replaceFirst("^\uFEFF", "");
      return text.stripLeading().startsWith("<")
          ? RaqsoftConfig.parse(text.stripLeading())
          : PropertiesConfig.parse(text, file.toAbsolutePath().resolveSibling(""));
    } catch (NoSuchFileException e) {
      throw new SplException(ErrorCode.IO, subject + " does not exist");
    } catch (CharacterCodingException e) {
      throw new SplException(ErrorCode.BAD_DATA, subject + " is not in UTF-8");
    } catch (IOException e) {
      throw new SplException(ErrorCode.IO, "cannot read " + subject + ": " + e.getMessage(), e);
    } catch (IllegalArgumentException e) {
      throw new SplException(ErrorCode.BAD_DATA, subject + " holds a malformed path or escape")
          .hint("Write folders with forward slashes.");
    } catch (SplException e) {
      SplException located = new SplException(e.code(), "in " + subject + ", " + e.reason());
      throw e.advice() == null ? located : located.hint(e.advice());
    }
  }

  /** Folders with {@code ;} between them, each made absolute. */
  static String resolved(String folders, Path base) {
    return Arrays.stream(folders.split(";", -1))
        .filter(folder -> !folder.isBlank())
        .map(folder -> base.resolve(folder.strip()).toAbsolutePath().normalize().toString())
        .collect(Collectors.joining(";"));
  }
}
