import { ask } from '../host';

const LARGEST_UPLOAD_BYTES = 20 * 2 ** 20;
const MOST_FILES = 20;
const TOO_MANY = `Attach at most ${MOST_FILES} files at a time.`;
/** A larger image is scaled down, as a model's provider would do anyway. */
const LARGEST_IMAGE_BYTES = 2 * 2 ** 20;
const LONGEST_EDGE = 2000;
/** Twice what a chip shows, for dense screens. */
const THUMBNAIL_EDGE = 96;

/** VS Code's own type holds every dragged file, and the standard one only the first. */
const URI_LISTS = ['application/vnd.code.uri-list', 'text/uri-list'];

/** Takes files that are dropped anywhere on the page, until the function that it gives is called. */
export function acceptDrops(onDrop: (data: DataTransfer) => void): () => void {
  const listening = new AbortController();
  const onDrag = (event: DragEvent): void => {
    const { type, dataTransfer: data } = event;
    if (!data?.types.some((kind) => kind === 'Files' || URI_LISTS.includes(kind))) return;
    // Otherwise VS Code takes the drag over, to open the file.
    event.preventDefault();
    event.stopPropagation();
    document.body.toggleAttribute('data-dropping', type === 'dragenter' || type === 'dragover');
    if (type === 'drop') onDrop(data);
  };
  for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
    window.addEventListener(type, onDrag, { capture: true, signal: listening.signal });
  return () => listening.abort();
}

/** Office programs add a picture of the text that they copy, and it is the text that is wanted. */
export function holdsPastedFiles(data: DataTransfer | null): data is DataTransfer {
  return Boolean(data?.files.length) && !(data?.types.includes('text/html') && data.getData('text/plain'));
}

/** Hands what was pasted or dropped to the host, which answers with chips. Gives what was wrong with any of it. */
export async function attachFiles(data: DataTransfer): Promise<string> {
  if (data.files.length) return upload([...data.files]);
  const list = URI_LISTS.map((type) => data.getData(type)).find(Boolean) ?? '';
  const uris = list.split(/\r?\n/).filter((line) => line && !line.startsWith('#'));
  if (uris.length > MOST_FILES) return TOO_MANY;
  ask({ type: 'drop', uris });
  return '';
}

/** The same for files that the user picks. They are on the user's own machine, even in a remote window. */
export function pickFiles(): Promise<string> {
  const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  picker.click();
  return new Promise((resolve) => picker.addEventListener('change', () => resolve(upload([...(picker.files ?? [])]))));
}

async function upload(files: File[]): Promise<string> {
  if (files.length > MOST_FILES) return TOO_MANY;
  const problems: string[] = [];
  for (const file of files) {
    try {
      const image = file.type.startsWith('image/') ? await createImageBitmap(file).catch(() => undefined) : undefined;
      const isLarge = image && (file.size > LARGEST_IMAGE_BYTES || Math.max(image.width, image.height) > LONGEST_EDGE);
      const content = isLarge ? await scaled(image, LONGEST_EDGE) : file;
      const thumbnail = image && (await base64Of(await scaled(image, THUMBNAIL_EDGE)));
      if (content.size > LARGEST_UPLOAD_BYTES) problems.push(`${file.name} is past the 20 MB that can be attached.`);
      else ask({ type: 'upload', name: file.name, base64: await base64Of(content), thumbnail });
    } catch {
      problems.push(`${file.name} could not be read. If it is a folder, drag it from the Explorer or type @.`);
    }
  }
  return problems.join(' ');
}

function scaled(bitmap: ImageBitmap, longestEdge: number): Promise<Blob> {
  const scale = Math.min(1, longestEdge / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const drawing = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  drawing.imageSmoothingQuality = 'high';
  drawing.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/webp', quality: 0.92 });
}

function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
