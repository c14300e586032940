package jarlab;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.tools.JavaFileObject;

/**
 * A file that javac reads or writes. Bytes cross to the host as Latin-1 text.
 *
 * <p>{@code SimpleJavaFileObject} would parse a URI for every class of every package that javac looks into.
 */
abstract class HostFile implements JavaFileObject {
    /** A class's name with slashes, or else the file's path. */
    final String name;

    HostFile(String name) {
        this.name = name;
    }

    static final class Source extends HostFile {
        private final String number;

        Source(String path, int number) {
            super(path);
            this.number = Integer.toString(number);
        }

        @Override
        public Kind getKind() {
            return Kind.SOURCE;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return Host.call("text", number)[0];
        }
    }

    static final class OnClassPath extends HostFile {
        OnClassPath(String name) {
            super(name);
        }

        @Override
        public InputStream openInputStream() throws IOException {
            String[] content = Host.call("read", name);
            if (content.length == 0) {
                throw new IOException("it is damaged");
            }
            return new ByteArrayInputStream(content[0].getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    static final class InJdk extends HostFile {
        private final String module;
        private final String extension;

        InJdk(String module, String name, String extension) {
            super(name);
            this.module = module;
            this.extension = extension;
        }

        @Override
        public InputStream openInputStream() throws IOException {
            return new FileInputStream(module + "/" + name + "." + extension);
        }
    }

    static final class Output extends HostFile {
        /** The path of the source that it is made of. Empty for a class that a processor writes of its own accord. */
        private final String source;
        private byte[] content = {};

        Output(String name, String source) {
            super(name);
            this.source = source;
        }

        @Override
        public OutputStream openOutputStream() {
            return new ByteArrayOutputStream() {
                @Override
                public void close() {
                    content = toByteArray();
                    Host.call("class", source, name, toString(StandardCharsets.ISO_8859_1));
                }
            };
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(content);
        }
    }

    /** What a processor writes is a real file, since some go around the file manager by its URI. */
    static final class OnDisk extends HostFile {
        private final Kind kind;

        OnDisk(String path, Kind kind) {
            super(path);
            this.kind = kind;
        }

        @Override
        public Kind getKind() {
            return kind;
        }

        @Override
        public InputStream openInputStream() throws IOException {
            return Files.newInputStream(Path.of(name));
        }

        @Override
        public OutputStream openOutputStream() throws IOException {
            Files.createDirectories(Path.of(name).getParent());
            return Files.newOutputStream(Path.of(name));
        }

        @Override
        public long getLastModified() {
            return new File(name).lastModified();
        }

        @Override
        public boolean delete() {
            return new File(name).delete();
        }
    }

    static final class Resource extends HostFile {
        private final URL url;

        Resource(URL url) {
            super(url.getPath());
            this.url = url;
        }

        @Override
        public Kind getKind() {
            return Kind.OTHER;
        }

        @Override
        public URI toUri() {
            return URI.create(url.toString());
        }

        @Override
        public InputStream openInputStream() throws IOException {
            return url.openStream();
        }
    }

    @Override
    public Kind getKind() {
        return Kind.CLASS;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public URI toUri() {
        try {
            return new URI("file", "", name.startsWith("/") ? name : "/" + name, null);
        } catch (URISyntaxException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        int end = kind == Kind.SOURCE ? name.lastIndexOf('.') : name.length();
        return kind == getKind() && name.substring(name.lastIndexOf('/') + 1, end).equals(simpleName);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
        try (InputStream stream = openInputStream()) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Override
    public InputStream openInputStream() throws IOException {
        throw new UnsupportedOperationException();
    }

    @Override
    public OutputStream openOutputStream() throws IOException {
        throw new UnsupportedOperationException();
    }

    @Override
    public Reader openReader(boolean ignoreEncodingErrors) throws IOException {
        return new StringReader(getCharContent(ignoreEncodingErrors).toString());
    }

    @Override
    public Writer openWriter() throws IOException {
        return new OutputStreamWriter(openOutputStream(), StandardCharsets.UTF_8);
    }

    @Override
    public NestingKind getNestingKind() {
        return null;
    }

    @Override
    public Modifier getAccessLevel() {
        return null;
    }

    @Override
    public long getLastModified() {
        return 0;
    }

    @Override
    public boolean delete() {
        return false;
    }
}
